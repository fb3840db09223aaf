// What specializing a function would gain.
#pragma once

#include "passes/ValueSolver.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/Function.h"

#include <memory>

namespace hone::passes {

/// Costs are rough cycles per call of the function, in scalar code.
struct FoldEstimate {
  /// The cost with no assumption, callees that have bodies included.
  double cost = 0;
  /// The part of it that the assumptions remove.
  double saving = 0;
  /// Whether they decide a branch, trip count, stride, size, shift, divisor or callee.
  bool steers = false;
};

/// Makes many estimates for little more than the price of one, by keeping what they share. The IR
/// and the frequencies must not change while it lives.
class FoldEstimator {
public:
  /// `frequency` says how often a block runs per call of its own function.
  explicit FoldEstimator(std::function<double(const llvm::BasicBlock &)> frequency);
  ~FoldEstimator();

  /// Follows the assumptions through `function` and into its callees. Changes nothing.
  FoldEstimate estimate(llvm::Function &function, llvm::ArrayRef<Assumption> assumptions);

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation;
};

} // namespace hone::passes
