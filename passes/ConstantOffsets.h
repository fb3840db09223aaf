// hone-constant-offsets: lets neighbouring accesses share a base.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Once strides are constant, `a[at + n]` and `a[at - n]` differ only by a number. This moves such
/// numbers to the end of each address where wrapping allows, and then shares what is left.
struct ConstantOffsetsPass : llvm::PassInfoMixin<ConstantOffsetsPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace hone::passes
