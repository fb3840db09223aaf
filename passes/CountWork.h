// Has optimized code count roughly the instructions that it runs, so that a report can rank it.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Adds to the version's `Work` word. It runs last, so that it changes no other pass's decisions.
struct CountWorkPass : llvm::PassInfoMixin<CountWorkPass> {
  explicit CountWorkPass(llvm::GlobalVariable &state) : state(state) {}
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  llvm::GlobalVariable &state;
};

} // namespace hone::passes
