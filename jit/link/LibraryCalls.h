// The library functions that LLVM may call though the IR doesn't name them.
#pragma once

#include "llvm/ADT/StringMap.h"

namespace hone::jit {

/// Their addresses in this process. Only the first call takes the dynamic linker's lock. A compile
/// must not: a host may hold that while it forks or loads a plugin, both of which wait for
/// compiles.
const llvm::StringMap<void *> &findLibraryCalls();

} // namespace hone::jit
