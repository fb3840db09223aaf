// hone-strict-fp: lets loops compiled with -frounding-math vectorize while rounding is to nearest.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// Guards each outermost loop in which nothing can change the rounding mode and exceptions are
/// ignored. In the default mode the guard calls a copy of the loop that uses plain operations.
///
/// A `strictfp` function can't hold those, so each copy is a new internal function. That rules out
/// running this inside a call-graph pass manager.
struct StrictFPPass : llvm::PassInfoMixin<StrictFPPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace hone::passes
