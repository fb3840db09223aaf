// hone-specialize: clones code for the values that were observed, behind guards.
#pragma once

#include "passes/Guards.h"

namespace hone::passes {

/// Marks a continuation's body, whose next version takes only the last argument: the frame.
inline constexpr llvm::StringLiteral continuationTag = "hone-continuation";

/// Gives each function that has `!hone.samples` a variant for each of its usual argument tuples,
/// and drops the notes that promise too little. It runs before inlining, so that callees get the
/// constants.
struct SpecializeArgumentsPass : llvm::PassInfoMixin<SpecializeArgumentsPass> {
  explicit SpecializeArgumentsPass(SpecializeOptions options = {}) : options(options) {}
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

  SpecializeOptions options;
};

/// Gives a loop that loads noted fields a copy that reads them once. A store of a byte may change
/// any field, so the guard tests their values, and also that the loop's stores can't reach them.
/// It runs before simplification, which then sees the constants as if they were in the source.
struct SpecializeLoopsPass : llvm::PassInfoMixin<SpecializeLoopsPass> {
  explicit SpecializeLoopsPass(SpecializeOptions options = {}) : options(options) {}
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  SpecializeOptions options;
};

/// Turns the other notes into guards, each with a copy of the code that it dominates. It runs after
/// inlining and loop-invariant code motion have moved each value as far out as they can.
struct SpecializeNotesPass : llvm::PassInfoMixin<SpecializeNotesPass> {
  explicit SpecializeNotesPass(SpecializeOptions options = {}) : options(options) {}
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  SpecializeOptions options;
};

} // namespace hone::passes
