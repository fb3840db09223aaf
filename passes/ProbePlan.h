// Where a prepared function is observed.
#pragma once

#include "passes/Profile.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace hone::passes {

/// Whether a value of this type fits in a sample's word.
bool isObservable(const llvm::Type &type);

/// Whether a value is the callee of some call.
bool isCalled(const llvm::Value &value);

/// A function's sites, with only their parents and weights.
std::vector<SiteLayout> layOutSites(const llvm::Function &function, const llvm::LoopInfo &loopInfo);

/// Numbers a function's branches, probes and loops. Instrumenting and reading a profile both start
/// from this, which is how they agree. It is stale once the function's control flow changes.
class ProbePlan {
public:
  explicit ProbePlan(llvm::Function &function);

  llvm::Function &function;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loopInfo;

  /// Loop `n` is site `n + 1`.
  llvm::SmallVector<llvm::Loop *, 4> loops;
  /// Each has a counter for each of its successors.
  llvm::SmallVector<llvm::Instruction *> branches;
  /// Loads and calls whose results may be settings.
  llvm::SmallVector<llvm::Instruction *> probes;
  /// The inputs of site 0.
  llvm::SmallVector<llvm::Argument *> arguments;

  /// Leaves the loops' `inputCount` and `canEnter` zero.
  ProfileLayout layout() const;
};

} // namespace hone::passes
