// hone-prepare: the form of a function that every tier starts from.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Puts a function in SSA form and settles all that tiers must agree on. The result depends on
/// nothing but the function, so a profile of one copy describes any other.
struct PreparePass : llvm::PassInfoMixin<PreparePass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

/// A part of that: `x << r | x >> (32 - r)` is undefined for 0, yet works natively, as the CPU
/// masks the amount. This keeps it working once `r` is a constant.
void maskShifts(llvm::Function &function);

bool callsItself(const llvm::Function &function);

/// Inlines each call that is marked `always_inline`. `define` gives a callee its body and returns
/// it, or null if there is none. Those bodies are dropped afterwards.
void inlineMandatoryCalls(llvm::Function &function,
                          llvm::function_ref<llvm::Function *(llvm::Function &)> define);

} // namespace hone::passes
