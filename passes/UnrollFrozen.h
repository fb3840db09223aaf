// Unrolls a loop that walks frozen memory, such as an interpreter's.
#pragma once

#include "passes/FrozenMemory.h"

#include "llvm/Analysis/LoopInfo.h"

namespace hone::passes {

/// Finds a variable of the loop, its cursor, whose value decides loads from frozen memory and
/// branches, and gives each value that the cursor takes a folded copy of the body. A value that
/// comes round again reuses its copy, so an interpreted program's own branches and loops become
/// real ones. The loop remains for any value that isn't known.
///
/// It must be in LCSSA form. Returns whether it was unrolled, which it isn't if that
/// takes more than `budget` instructions. Either way, unreachable blocks may be left behind.
bool unrollOverFrozenMemory(llvm::Loop &loop, llvm::LoopInfo &loops, const FrozenMemory &memory,
                            size_t budget);

} // namespace hone::passes
