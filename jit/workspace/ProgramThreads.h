// Gives the threads that a program starts a stack for signal handlers, without which a stack
// overflow in one would end the process.
#pragma once

#include "llvm/ADT/StringMap.h"

namespace hone::jit {

/// Puts such functions in the place of `pthread_create` and of what starts a `std::thread`.
void addThreadHooks(llvm::StringMap<void *> &symbols);

} // namespace hone::jit
