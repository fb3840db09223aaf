// The background thread, and the order in which it optimizes.
#pragma once

#include "jit/Worker.h"
#include "jit/compile/Toolchain.h"
#include "jit/tiering/HotList.h"

namespace hone::jit {

class Scheduler {
public:
  explicit Scheduler(Worker &worker);
  ~Scheduler();

  /// Takes a function whose `isQueued` the caller has set. This is safe in a signal handler.
  void enqueue(FunctionState &function);

  /// On the worker: has `tiers` compile ahead whenever no function is hot.
  void lookAhead(Tiers &tiers);

  /// On the worker: starts the thread now, so that `enqueue` never has to.
  void start() {
    if (!running)
      wake();
  }

  /// Whether it takes work.
  bool isOpen() const { return !released; }

  void waitUntilIdle();

  /// Drops a library's functions, and cuts its compile short. It must queue no more.
  void forget(const Tiers &tiers);

  /// Lets the thread end once it is idle, for good.
  void release();

  /// Stops the thread at a point where it holds none of LLVM's locks, and is using no symbol table.
  void pause();
  void resume();
  /// While paused: cuts this function's compile short, if there is one.
  void cancel(const FunctionState &function) { cancelled |= current == &function; }

  void beforeFork() { pause(); }
  void afterFork(bool inChild);

  Toolchain toolchain;

private:
  void serve();
  void wake();
  void collect();
  /// Lets `pause` through. Returns whether the current compile is still wanted.
  bool checkpoint();

  Worker &worker;
  /// Newly hot functions, linked by `nextQueued`.
  std::atomic<FunctionState *> incoming = nullptr;
  std::atomic<Tiers *> lookingAhead = nullptr;
  std::atomic<unsigned> wakeCount = 0, pauseCount = 0;
  /// What `wakeCount` was when the thread last found nothing to do.
  std::atomic<unsigned> idleAt = 0;
  std::atomic<bool> running = false, released = false;

  /// The thread holds this except while it sleeps or is paused. It guards what follows.
  std::mutex busy;
  HotList hotList;
  std::atomic<FunctionState *> current = nullptr;
  bool cancelled = false;
};

} // namespace hone::jit
