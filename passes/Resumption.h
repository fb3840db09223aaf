// How a function goes on after a continuation has run one of its loops.
#pragma once

#include "passes/LoopRegion.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace hone::passes {

/// Owns the frame through which a function talks to its continuations.
class Resumptions {
public:
  /// Makes a block for each exit of each region, so call it before any edge is split. The frame
  /// has at least `minimumSize` bytes.
  Resumptions(llvm::Function &function, llvm::ArrayRef<std::optional<LoopRegion>> regions,
              uint64_t minimumSize);

  llvm::Value *frameAt(llvm::IRBuilderBase &builder, uint64_t offset) const;

  /// Jumps to the exit of a region that `number` names, and leaves the builder where code goes on
  /// if it names none.
  void dispatch(llvm::IRBuilderBase &builder, size_t region, llvm::Value &number) const;

  /// The last step: a value from a loop now also arrives from the loop's continuation.
  void mergeOutputs();

  llvm::AllocaInst *frame = nullptr;

private:
  llvm::BasicBlock *resumeAfter(const LoopRegion::Exit &exit);

  llvm::SmallVector<llvm::SmallVector<llvm::BasicBlock *, 2>, 0> blocks;
  llvm::MapVector<llvm::Instruction *, llvm::SmallVector<llvm::LoadInst *, 2>> returned;
};

} // namespace hone::passes
