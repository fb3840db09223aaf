// The code through which a binary makes itself known when it is loaded.
#pragma once

#include "llvm/IR/Module.h"

namespace hone::passes {

/// Every unit gets the same constructor and destructor, and the linker keeps one pair. They need
/// nothing at link time, so any compiler can link the objects.
void addRegistration(llvm::Module &module, llvm::StringRef agentPath);

/// Keeps hone out of a binary that defines `malloc`, which may not expect a second thread.
void noteAllocator(llvm::Module &module);

} // namespace hone::passes
