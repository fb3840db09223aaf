// Runs code that may crash or never end, and comes back with an error.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Memory.h"

#include <array>
#include <atomic>
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <functional>

namespace hone::jit {

/// The work runs on the caller's thread, but on a large stack of the guard's. Failed work is
/// abandoned where it stands, so its destructors don't run.
///
/// An interrupt or a stack overflow may find the thread inside `malloc` or the engine, holding a
/// lock. So the guard lets it go on, and keeps looking until it is back in the program's own code.
class FaultGuard {
public:
  /// Says whether an address is in the program's code. It is called in signal handlers.
  using CodeTest = std::function<bool(const void *)>;

  static llvm::Expected<std::unique_ptr<FaultGuard>> create(CodeTest isProgramCode);
  ~FaultGuard();

  /// Installs the signal handlers, for good. They pass on the signals that concern no guard.
  static void catchSignals();
  static bool isCatchingSignals();

  /// Runs the program's code, whose floating-point environment lasts from one call to the next. It
  /// also fails if one of the program's other threads has faulted, which ends that thread.
  llvm::Error runProgram(llvm::function_ref<void()> work);
  /// Runs other code, which isn't interrupted.
  llvm::Error runTool(llvm::function_ref<void()> work);

  /// Stops `runProgram`, and returns whether it is running. Any thread or signal handler may call
  /// it.
  bool interrupt();

  /// Does what a fault on this thread would. Returns only if no guard answers for the thread.
  static void fail(const char *cause);

private:
  /// Fixed, since the heap may be what failed.
  using Cause = std::array<char, 1024>;

  FaultGuard(llvm::sys::MemoryBlock memory, CodeTest isProgramCode);

  llvm::Error run(llvm::function_ref<void()> work);
  static void start();
  [[noreturn]] void abandon(const char *cause);
  void requestStop(const char *cause);
  void prepareTimer();
  char *stackBottom() const;
  void closeReserve();

  static void onFault(int signal, siginfo_t *information, void *context);
  static void onPoll(int signal, siginfo_t *information, void *context);
  void onOverflow(const ucontext_t &context);
  static void endProgramThread(const char *cause);

  llvm::sys::OwningMemoryBlock memory;
  const CodeTest isProgramCode;
  std::fenv_t environment{};

  llvm::function_ref<void()> work;
  sigjmp_buf resume{};
  Cause cause{};
  bool isReserveOpen = false;

  std::atomic<bool> isInProgram = false;
  /// Why the work is to stop at the next safe point.
  std::atomic<const char *> pendingStop = nullptr;
  unsigned polls = 0;
  timer_t timer{};
  /// The thread that `timer` signals, or 0.
  pid_t timerThread = 0;

  /// Guarded by the lock on the list of guards.
  Cause otherThreadCause{};
};

} // namespace hone::jit
