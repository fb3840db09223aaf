// A function as the optimizer would leave it under some assumptions.
#pragma once

#include "passes/ValueSolver.h"

#include "llvm/Analysis/LoopInfo.h"

namespace hone::passes {

/// What folds, and which loops unroll, in one function. Predicts; changes nothing.
class FoldScenario {
public:
  FoldScenario(llvm::Function &function, llvm::ArrayRef<Assumption> assumptions,
               const llvm::DominatorTree &dominators, const llvm::LoopInfo &loops);

  const ValueSolver &values() const { return solver; }

  /// Whether `value` is a constant, if only within each copy of an unrolled loop.
  bool isFixed(llvm::Value *value) const {
    return solver.constantOf(value) || fixedByUnrolling.contains(value);
  }

  bool hasKnownTripCount(const llvm::Loop &loop) const { return counted.contains(&loop); }

  /// Whether unrolling the loops inside `loop` leaves it in a shape that the vectorizer takes.
  bool opensToVectorizing(const llvm::Loop &loop) const;

private:
  void unroll(const llvm::Loop &loop, const llvm::DominatorTree &dominators);
  void fixUsers(llvm::ArrayRef<llvm::Value *> constants, const llvm::Loop &loop);

  ValueSolver solver;
  llvm::SmallPtrSet<const llvm::Loop *, 8> counted;
  /// In instructions, for each loop that unrolls fully.
  llvm::SmallDenseMap<const llvm::Loop *, size_t> unrolledSizes;
  llvm::DenseSet<llvm::Value *> fixedByUnrolling;
};

} // namespace hone::passes
