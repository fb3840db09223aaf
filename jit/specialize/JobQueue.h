// Runs the compiles that a host asks for, so that they hold up neither first calls nor hot code.
#pragma once

#include "jit/Worker.h"
#include "jit/compile/Toolchain.h"

#include <deque>

namespace hone::jit {

/// Runs one job at a time, on a thread that lasts only while there are jobs. Each job has an owner,
/// which has no other. All members are thread-safe.
class JobQueue {
public:
  /// Without a thread of its own, it runs jobs on `worker` as they are submitted.
  JobQueue(Worker &worker, bool hasThread) : worker(worker), hasThread(hasThread) {}
  ~JobQueue() { waitUntilIdle(); }

  void submit(const void *owner, std::function<void(Toolchain &)> work);

  /// Puts the owner's job first, and waits for it.
  void finish(const void *owner);
  /// Drops the owner's job, or cuts it short and waits for it.
  void cancel(const void *owner);
  void waitUntilIdle() { lockWhenIdle(); }

  void beforeFork() { lockWhenIdle().release(); }
  void afterFork() { mutex.unlock(); }

private:
  struct Job {
    const void *owner;
    std::function<void(Toolchain &)> work;
  };
  using Lock = std::unique_lock<std::mutex>;

  void drain();
  Lock lockWhenIdle();
  void announceChange();
  void waitUntil(Lock &lock, llvm::function_ref<bool()> isDone);

  Worker &worker;
  const bool hasThread;
  Toolchain toolchain;
  std::atomic<bool> isCancelled = false;
  /// Unlike a condition variable, this is still sound in the child of a `fork`.
  std::atomic<unsigned> changeCount = 0;

  std::mutex mutex;
  std::deque<Job> jobs;
  const void *currentOwner = nullptr;
  bool isDraining = false;
};

} // namespace hone::jit
