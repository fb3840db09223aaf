// What specializing a function would gain.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Function.h"

namespace hone::passes {

/// Supposes that an argument or an instruction has a constant value.
struct Assumption {
  llvm::Value *value;
  llvm::Constant *constant;
};

/// Costs are rough cycles per call of the function, in scalar code.
struct FoldEstimate {
  /// The cost with no assumption, callees that have bodies included.
  double cost = 0;
  /// The part of it that the assumptions remove.
  double saving = 0;
  /// Whether they decide a branch, trip count, stride, size, shift, divisor or callee.
  bool steers = false;
};

/// How often a block runs per call of its own function.
using BlockFrequencies = llvm::function_ref<double(const llvm::BasicBlock &)>;

/// Follows the assumptions through `function` and into its callees. Changes nothing.
FoldEstimate estimateFolding(llvm::Function &function, llvm::ArrayRef<Assumption> assumptions,
                             BlockFrequencies frequency);

} // namespace hone::passes
