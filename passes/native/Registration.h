// The code through which a binary makes itself known when it is loaded.
#pragma once

#include "llvm/IR/Module.h"

namespace hone::passes {

/// Every unit gets the same constructor and destructor, and the linker keeps one pair. They need
/// nothing at link time, so any compiler can link the objects.
void addRegistration(llvm::Module &module, llvm::StringRef agentPath);

/// A binary that defines a function of the C library's would get hone's calls to it. If that is
/// `malloc`, which may not expect a second thread, hone stays out. Otherwise it binds around it.
void noteLibraryNames(llvm::Module &module);

} // namespace hone::passes
