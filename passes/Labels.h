// A label's address belongs to one version of a function, but a program may keep it for ever. So
// the program gets a number in its place, which every version understands.
#pragma once

#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace hone::passes {

bool hasComputedGoto(const llvm::Function &function);

/// The pointer that stands for `label`. It is never null.
llvm::Constant *numberLabel(const llvm::BlockAddress &label);

/// In the copy of `source` that `map` describes, turns each `indirectbr` into a `switch`.
void lowerComputedGotos(const llvm::Function &source, llvm::ValueToValueMapTy &map);

/// Turns those switches back into jumps through a table of this version's own labels, which the
/// code generator threads through each handler.
void raiseComputedGotos(llvm::Function &function);

} // namespace hone::passes
