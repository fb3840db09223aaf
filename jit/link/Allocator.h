// Lets a program replace `malloc` and `free` for the whole process, as it can natively.
#pragma once

#include "llvm/Support/Error.h"

namespace hone::jit {

/// From now on, the C library and all others allocate with the functions that `find` gives, or with
/// the usual ones where that is null. hone keeps the usual ones. This can be done once, and only
/// while no library holds memory that it will free.
llvm::Error replaceAllocator(llvm::function_ref<void *(llvm::StringRef)> find);

/// Given what the dynamic linker now finds for a name, what it found before the replacement.
void *beforeReplacement(void *address);

} // namespace hone::jit
