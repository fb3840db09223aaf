// hone-simplify-values: carries constants and copies through phis, selects and calls.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Replaces each value by what `ValueSolver` finds for it. It changes no signature and no edge:
/// a branch that it decides is left with a constant condition.
struct SimplifyValuesPass : llvm::PassInfoMixin<SimplifyValuesPass> {
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

} // namespace hone::passes
