// hone-pin-fp: settles the floating-point choices that IR leaves to the optimizer.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Makes a function's results independent of what it is later inlined into, specialized on or
/// retargeted to. `fmuladd` fuses if the function's own target can. An inexact library call is
/// simplified as far as its literal arguments allow, and after that is only ever called.
struct PinFloatingPointPass : llvm::PassInfoMixin<PinFloatingPointPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace hone::passes
