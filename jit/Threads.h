// What it takes to run hone's threads beside a program that doesn't know of them.
#pragma once

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"

#include <csignal>

namespace hone::jit {

/// While one exists, its thread gets no asynchronous signal and can't be cancelled, so it can hold
/// a lock that a signal handler may need. It restores `errno`.
class Uninterrupted {
public:
  Uninterrupted();
  ~Uninterrupted();
  Uninterrupted(const Uninterrupted &) = delete;
  Uninterrupted &operator=(const Uninterrupted &) = delete;

private:
  int savedError;
  int savedCancelState = 0;
  sigset_t savedMask{};
};

/// Whether this is one of hone's threads, or is `Uninterrupted`.
bool isWorkingForHone();

/// Starts a detached thread with a stack fit for LLVM and the default floating-point environment.
/// None of the program's signals go to it. Returns false if the system refuses.
bool startThread(void (*body)(void *), void *argument);

} // namespace hone::jit
