// The functions that compiled code calls to tell the JIT what it sees.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace hone::jit {

/// The hook with this name, or null. Hooks run on the program's threads, maybe in a signal handler.
/// So they take no lock, allocate nothing and do no floating-point arithmetic.
void *findHook(llvm::StringRef name);

/// Ends a loop's chain of versions: it leaves the loop to baseline code.
void *declineLoop();

} // namespace hone::jit
