// What a signal handler can tell about the code that it interrupted. Each instruction set
// implements it.
#pragma once

#include <ucontext.h>

namespace hone::jit {

const void *interruptedInstruction(const ucontext_t &context);
const char *interruptedStack(const ucontext_t &context);

/// Whether the signal cut a system call's wait short.
bool wasWaiting(const ucontext_t &context);

} // namespace hone::jit
