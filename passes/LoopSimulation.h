// Trip counts under assumed values, which ScalarEvolution can't be asked about without a clone.
#pragma once

#include "passes/ValueSolver.h"

#include "llvm/Analysis/LoopInfo.h"

#include <optional>

namespace hone::passes {

/// A loop whose exit test depends only on constants.
struct CountedLoop {
  /// How often the back edge is taken, or nothing if that is over the limit.
  std::optional<unsigned> trips;
  /// The exit tests, and the header's phis, that are constants in each iteration.
  llvm::SmallVector<llvm::Value *, 4> constants;
};

/// Runs the counters and exit tests of `loop`, rotated or not, for at most `maxTrips` iterations.
std::optional<CountedLoop> simulateLoop(const llvm::Loop &loop, const ValueSolver &solver,
                                        const llvm::DominatorTree &dominators, unsigned maxTrips);

} // namespace hone::passes
