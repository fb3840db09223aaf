#include "jit/tiering/Scheduler.h"

#include "jit/Threads.h"
#include "jit/tiering/Tiers.h"

using namespace llvm;

namespace hone::jit {

Scheduler::Scheduler(Worker &worker) : worker(worker) {
  toolchain.shouldContinue = [this] { return checkpoint(); };
}

Scheduler::~Scheduler() {
  release();
  running.wait(true);
  // The thread's last act is to let go of this.
  const std::lock_guard lock(busy);
}

void Scheduler::enqueue(FunctionState &function) {
  function.nextQueued = incoming;
  while (!incoming.compare_exchange_weak(function.nextQueued, &function)) {
  }
  wake();
}

void Scheduler::wake() {
  const Uninterrupted uninterrupted;
  ++wakeCount;
  wakeCount.notify_all();
  // Starting a thread allocates, so it is left to the worker.
  if (released || running.exchange(true))
    return;
  auto start = [&] {
    running = startThread([](void *self) { static_cast<Scheduler *>(self)->serve(); }, this);
  };
  worker.isCurrent() ? start() : worker.run(start);
}

void Scheduler::lookAhead(Tiers &tiers) {
  lookingAhead = &tiers;
  wake();
}

void Scheduler::release() {
  released = true;
  wake();
}

void Scheduler::waitUntilIdle() {
  const unsigned wanted = wakeCount;
  for (unsigned idle = idleAt; int(wanted - idle) > 0 && running; idle = idleAt)
    idleAt.wait(idle);
}

void Scheduler::collect() {
  for (FunctionState *next = incoming.exchange(nullptr); next;)
    hotList.add(*std::exchange(next, next->nextQueued));
}

void Scheduler::serve() {
  std::unique_lock lock(busy);
  while (true) {
    checkpoint();
    const unsigned seen = wakeCount;
    collect();
    if (FunctionState *function = hotList.takeHottest()) {
      current = function;
      cancelled = false;
      function->tiers.optimizeInBackground(*function);
      current = nullptr;
      current.notify_all();
    } else if (Tiers *tiers = lookingAhead.exchange(nullptr)) {
      if (Tiers *none = nullptr; tiers->compileAhead())
        lookingAhead.compare_exchange_strong(none, tiers);
    } else {
      const bool isLast = released;
      running = !isLast;
      idleAt = seen + isLast;
      idleAt.notify_all();
      if (isLast)
        return running.notify_all();
      lock.unlock();
      wakeCount.wait(seen);
      lock.lock();
    }
  }
}

void Scheduler::pause() {
  ++pauseCount;
  busy.lock();
}

void Scheduler::resume() {
  busy.unlock();
  --pauseCount;
  pauseCount.notify_all();
}

bool Scheduler::checkpoint() {
  if (pauseCount) {
    busy.unlock();
    while (const unsigned count = pauseCount)
      pauseCount.wait(count);
    busy.lock();
  }
  return !cancelled;
}

void Scheduler::forget(const Tiers &tiers) {
  const Uninterrupted uninterrupted;
  pause();
  collect();
  hotList.removeIf([&](const FunctionState &function) { return &function.tiers == &tiers; });
  if (Tiers *ahead = lookingAhead; ahead == &tiers)
    lookingAhead.compare_exchange_strong(ahead, nullptr);
  FunctionState *function = current;
  const bool isCompiling = function && &function->tiers == &tiers;
  cancelled |= isCompiling;
  resume();
  if (isCompiling)
    current.wait(function);
}

void Scheduler::afterFork(bool inChild) {
  if (!inChild)
    return resume();
  // The thread is gone. What it had to do comes back if it is hot here too.
  running = false;
  collect();
  if (FunctionState *function = current.exchange(nullptr)) {
    function->tiers.abandonBackgroundCompile();
    function->isQueued = false;
  }
  hotList.removeIf([](const FunctionState &) { return true; });
  pauseCount = 0;
  busy.unlock();
}

} // namespace hone::jit
