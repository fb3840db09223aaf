// Copies part of a function in place.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/BasicBlock.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace hone::passes {

using BlockSet = llvm::SmallSetVector<llvm::BasicBlock *, 16>;

/// False if the blocks hold something that must exist once.
bool canDuplicate(const BlockSet &blocks);

size_t countInstructions(const BlockSet &blocks);

BlockSet copiesOf(const BlockSet &blocks, llvm::ValueToValueMapTy &map);

/// Copies `blocks` into `function`, and fills `map`. The copies have no way in.
llvm::SmallVector<llvm::BasicBlock *> cloneBlocks(llvm::ArrayRef<llvm::BasicBlock *> blocks,
                                                  llvm::Function &function, llvm::StringRef suffix,
                                                  llvm::ValueToValueMapTy &map);

/// Copies `blocks`, fills `map`, calls `connect` to make edges into the copies, and then repairs
/// SSA form. The copies leave by the same edges as the originals. A block that `connect` gives a
/// new way in must have no phis.
void duplicateBlocks(const BlockSet &blocks, llvm::ValueToValueMapTy &map,
                     llvm::function_ref<void()> connect);

} // namespace hone::passes
