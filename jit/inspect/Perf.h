// Gives Linux perf the names of linked code.
#pragma once

#include "llvm/Support/Error.h"

namespace hone::jit {

class DebugObject;

/// From now on, the whole process writes a map for `perf report`, and ORC's dump of its code for
/// `perf inject --jit`. Calling it again does nothing.
llvm::Error startPerf();

/// False in a forked child, whose code must stay out of its parent's files.
bool isPerfOn();

/// The code must be in place. `debugObject` may be null.
void showToPerf(uint64_t address, uint64_t size, llvm::StringRef name,
                const DebugObject *debugObject);

} // namespace hone::jit
