// Run-time checks that a loop nest's stores stay clear of some memory.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class ScalarEvolution;
} // namespace llvm

namespace hone::passes {

/// The bytes from `base + begin` up to `base + end`.
struct ByteRange {
  llvm::Value *base;
  int64_t begin, end;
};

/// Emits a condition which, if true before `loop`, shows that no execution of `writer` in it
/// touches `range`. `writer` is a store or a memory intrinsic. Null if its reach can't be computed.
///
/// LLVM's own checks cover an innermost loop. This covers a nest, whose inner loops will unroll.
llvm::Value *createDisjointCheck(llvm::IRBuilderBase &builder, const llvm::Loop &loop,
                                 llvm::Instruction &writer, const ByteRange &range,
                                 llvm::ScalarEvolution &evolution);

} // namespace hone::passes
