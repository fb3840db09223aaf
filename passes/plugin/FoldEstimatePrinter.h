// print<hone-fold-estimate>: shows the cost model's answers.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Prints an estimate for each function that carries assumptions: an attribute `"hone.assume"="8"`
/// on a parameter, or `!hone.assume !{i32 8}` on an instruction. Block frequencies are LLVM's, so
/// they follow branch weights.
struct FoldEstimatePrinterPass : llvm::PassInfoMixin<FoldEstimatePrinterPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace hone::passes
