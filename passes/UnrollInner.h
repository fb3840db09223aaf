// hone-unroll-inner: trades a loop that can't be vectorized for the one around it, which can.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Asks for the full unrolling of an inner loop whose trip count has become a constant, such as a
/// filter's sum over its taps, well past the size at which LLVM would do so unasked. It does that
/// only where the outer loop walks memory in small steps, and so stands to be vectorized.
struct UnrollInnerPass : llvm::PassInfoMixin<UnrollInnerPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace hone::passes
