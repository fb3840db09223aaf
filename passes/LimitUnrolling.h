// Keeps LLVM from unrolling the loops that wait for a division.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// The unroller counts a division as one instruction. But it occupies the divider, or becomes
/// several multiplications once its divisor is constant, so the loop's own overhead is already
/// hidden. Copies of it then only cost compile time, and crowd the CPU's queues. Loops whose trip
/// count is known are unrolled as before, and vectorizing isn't affected.
struct LimitUnrollingPass : llvm::PassInfoMixin<LimitUnrollingPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace hone::passes
