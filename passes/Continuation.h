// Turns a loop into a function that baseline code can call in mid-loop.
#pragma once

#include "passes/LoopRegion.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace hone::passes {

struct Continuation {
  /// `i32 (ptr frame)`: runs the loop from its header with the frame's inputs, leaves the outputs
  /// there, and returns the number of the exit, from 1.
  llvm::Function *entry;
  /// Does the work. It takes the region's inputs in order, and the frame last.
  llvm::Function *body;
};

/// Copies the region, and leaves in `map` what each of its values became.
Continuation createContinuation(const LoopRegion &region, llvm::StringRef name,
                                llvm::ValueToValueMapTy &map);

} // namespace hone::passes
