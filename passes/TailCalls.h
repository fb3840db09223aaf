// Puts tail calls in the form that an unoptimizing code generator recognizes.
#pragma once

#include "llvm/IR/Function.h"

namespace hone::passes {

/// Gives a call whose result is returned a `ret` of its own, and says whether there is one.
bool exposeTailCalls(llvm::Function &function);

} // namespace hone::passes
