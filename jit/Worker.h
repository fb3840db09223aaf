// The thread that does what a program has to wait for: loading, and compiling at a first call.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <mutex>

namespace hone::jit {

/// A first call can come on a small stack, or in a signal handler that interrupted `malloc`. So the
/// calling thread only waits, and this one, with a stack and a heap arena of its own, does the job.
class Worker {
public:
  ~Worker();

  /// Runs `job` there, one caller at a time. This is safe in a signal handler, and keeps `errno`.
  void run(llvm::function_ref<void()> job);

  /// From inside a job: runs `errand` on the thread that is waiting for it.
  void runOnCaller(llvm::function_ref<void()> errand);

  /// Whether this thread is in a job.
  bool isCurrent() const;

  /// Ends the thread. Later jobs run on their callers, as they do if no thread can be started. A
  /// new thread could be the process's last, and glibc would then call `exit` a second time.
  void release();

  void beforeFork() { turn.lock(); }
  void afterFork(bool inChild);

private:
  enum class Phase : int { Idle, Job, Errand };

  void serve();
  void setPhase(Phase next);
  Phase waitWhile(Phase current);

  std::mutex turn;
  std::atomic<Phase> phase = Phase::Idle;
  llvm::function_ref<void()> task;
  /// These change only during a job, or under `turn` between jobs.
  bool running = false;
  bool released = false;
};

} // namespace hone::jit
