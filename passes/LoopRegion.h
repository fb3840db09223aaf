// The part of a function that a loop's continuation runs, and the values that cross its edge.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace hone::passes {

/// Values in order, each at its place in the frame through which baseline code and a continuation
/// talk. A value that fits in a word takes one word.
struct FrameLayout {
  llvm::SmallVector<std::pair<llvm::Value *, uint64_t>> slots;
  uint64_t size = 0;

  void add(llvm::Value *value, const llvm::DataLayout &dataLayout);
  static constexpr llvm::Align alignment = llvm::Align::Constant<8>();
};

struct LoopRegion {
  struct Exit {
    llvm::BasicBlock *from;
    llvm::BasicBlock *to;
    FrameLayout outputs;
  };

  llvm::BasicBlock *header;
  /// The loop, its landing pads, and the ways out of it for as long as its `locals` are alive.
  llvm::SetVector<llvm::BasicBlock *> blocks;
  /// Stack slots that are dead at the header and at each exit, so a continuation has its own.
  llvm::SmallVector<llvm::AllocaInst *> locals;
  /// The header's phis and the values from outside. Those worth sampling come first.
  FrameLayout inputs;
  unsigned observedCount = 0;
  llvm::SmallVector<Exit, 2> exits;
};

/// Nothing, if the loop does something that ties it to its frame.
std::optional<LoopRegion> findRegion(const llvm::Loop &loop, const llvm::LoopInfo &loopInfo,
                                     const llvm::DominatorTree &dominators);

/// Makes the numbers that tell exception types apart the same in a function and its continuations,
/// where LLVM would choose them for each. Do this before `findRegion`. The function can't be
/// inlined afterwards.
void pinExceptionSelectors(llvm::Function &function);

} // namespace hone::passes
