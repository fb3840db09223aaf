// The probes of native code: at each site, a test of one byte that is almost always zero.
#pragma once

#include "passes/Continuation.h"
#include "passes/ProbePlan.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace hone::passes {

/// A unit's arrays, as `native::Unit` describes them.
struct SiteArrays {
  llvm::GlobalVariable *gates, *counts, *slots;
};

/// Where a function's gate put its code, as `native::Definition` describes it.
struct EntryOffsets {
  int32_t body = 0, countedBody = 0;
};

/// Makes a function test `gate` before anything else. Each instruction set implements it.
EntryOffsets addEntryGate(llvm::Function &function, llvm::Constant &gate, llvm::Constant &count,
                          llvm::Constant &slot);

/// Gates one function, in two steps, between which its IR is still fit to be embedded.
class FunctionGates {
public:
  struct Site {
    uint32_t parent = 0, weight = 0;
    /// What stands for it in the IR, if it can be redirected.
    llvm::Function *code = nullptr;
  };

  /// Chooses the sites, and adds a function to the module for each loop that can be left.
  FunctionGates(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  /// Adds the gates, and takes those functions out again.
  EntryOffsets insert(const SiteArrays &arrays, uint32_t firstSite);

  /// None for a function that is too slight to replace.
  llvm::SmallVector<Site, 4> sites;

private:
  void outline(size_t loop);

  llvm::Function &function;
  llvm::FunctionAnalysisManager &analyses;
  /// The rest have an element for each loop.
  llvm::SmallVector<llvm::Loop *, 4> loops;
  llvm::SmallVector<std::optional<LoopRegion>, 0> regions;
  llvm::SmallVector<Continuation, 4> continuations;
  /// Of a loop that is counted all at once, before it starts.
  llvm::SmallVector<const llvm::SCEV *, 4> tripCounts;
};

} // namespace hone::passes
