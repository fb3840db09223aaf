// Which parts of a native binary the JIT may have its own copies of.
#pragma once

#include "llvm/IR/Module.h"

namespace hone::passes {

/// Whether a unit is built in a way that JIT-compiled code can follow.
bool isSupported(const llvm::Module &module);

/// Whether a copy of a function, in memory that belongs to no file, would do just what it does.
bool isMovable(const llvm::Function &function);

/// Whether a variable's contents are known for good, and worth carrying.
bool isMovable(const llvm::GlobalVariable &variable);

/// Whether the linker may merge it with equal constants, so that no note can be tied to it.
bool isMergeable(const llvm::GlobalObject &object);

/// Calls `visit` for each use of a global in a function's body or a variable's initializer.
void forEachReference(llvm::GlobalObject &object,
                      llvm::function_ref<void(llvm::GlobalValue &, bool isCall)> visit);

} // namespace hone::passes
