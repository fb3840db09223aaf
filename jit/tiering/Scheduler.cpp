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
  ++outstanding;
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
  while (const unsigned count = outstanding) {
    if (!running)
      return;
    outstanding.wait(count);
  }
}

void Scheduler::collect() {
  for (FunctionState *function = incoming.exchange(nullptr); function;
       function = function->nextQueued)
    waiting.push_back({function});
}

FunctionState *Scheduler::takeHottest() {
  /// A compile's fixed cost, in instructions.
  constexpr uint64_t overhead = 1000;
  collect();
  if (waiting.empty())
    return nullptr;
  for (Waiting &entry : waiting) {
    const uint64_t work = entry.function->recentWork();
    entry.heat = entry.heat / 2 + (work - std::min(work, entry.lastWork));
    entry.lastWork = work;
  }
  auto score = [](const Waiting &entry) {
    return entry.heat / (overhead + entry.function->baseline.layout.size);
  };
  auto hottest =
      max_element(waiting, [&](auto &left, auto &right) { return score(left) < score(right); });
  FunctionState *function = hottest->function;
  waiting.erase(hottest);
  return function;
}

void Scheduler::serve() {
  std::unique_lock lock(busy);
  while (true) {
    checkpoint();
    const unsigned seen = wakeCount;
    if (FunctionState *function = takeHottest()) {
      current = function;
      cancelled = false;
      function->tiers.optimizeInBackground(*function);
      current = nullptr;
      current.notify_all();
      --outstanding;
      outstanding.notify_all();
    } else if (Tiers *tiers = lookingAhead.exchange(nullptr)) {
      if (Tiers *none = nullptr; tiers->compileAhead())
        lookingAhead.compare_exchange_strong(none, tiers);
    } else if (released) {
      running = false;
      running.notify_all();
      return;
    } else {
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
  outstanding -=
      std::erase_if(waiting, [&](Waiting entry) { return &entry.function->tiers == &tiers; });
  outstanding.notify_all();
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
    waiting.push_back({function});
  }
  for (const Waiting &entry : waiting)
    entry.function->isQueued = false;
  waiting.clear();
  outstanding = 0;
  pauseCount = 0;
  busy.unlock();
}

} // namespace hone::jit
