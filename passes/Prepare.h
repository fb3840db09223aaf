// hone-prepare: the form of a function that every tier starts from.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Puts a function in SSA form and settles all that tiers must agree on. The result depends on
/// nothing but the function, so a profile of one copy describes any other.
struct PreparePass : llvm::PassInfoMixin<PreparePass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

/// Inlines each call that is marked `always_inline`. `define` gives a callee its body and returns
/// it, or null if there is none. Those bodies are dropped afterwards.
void inlineMandatoryCalls(llvm::Function &function,
                          llvm::function_ref<llvm::Function *(llvm::Function &)> define);

} // namespace hone::passes
