// Tracks the local statics that each thread is initializing, since a fault may cut that short.
#pragma once

#include "llvm/ADT/StringMap.h"

namespace hone::jit {

/// Puts functions that keep track in the place of the C++ ABI's `__cxa_guard_…`.
void addLocalStaticHooks(llvm::StringMap<void *> &symbols);

/// How many initializers this thread is inside.
size_t countOpenStatics();

/// Gives up all but the outermost `kept`, as an exception would, so that their next use tries
/// again.
void abortOpenStatics(size_t kept);

} // namespace hone::jit
