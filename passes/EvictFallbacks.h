// Moves the unknown calls behind failed callee guards out of their loops.
#pragma once

#include "llvm/Analysis/LoopInfo.h"

namespace hone::passes {

/// An unknown call, however rare, could write anything, so it keeps every load in its loop: the
/// loads of the callee itself among them. This gives it a copy of the rest of its iteration, which
/// then enters the loop afresh. Changes at most one loop, and says whether it did.
bool evictFallbacks(llvm::LoopInfo &loops);

} // namespace hone::passes
