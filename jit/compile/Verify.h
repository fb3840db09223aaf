// Refuses invalid IR. Debug information that is invalid is dropped instead, as LLVM's tools do.
#pragma once

#include "llvm/IR/Module.h"

namespace hone::jit {

llvm::Error verify(llvm::Module &module);
llvm::Error verify(llvm::Function &function);

} // namespace hone::jit
