#include "jit/Worker.h"

#include "jit/Threads.h"

#include <cfenv>

namespace hone::jit {

namespace {

thread_local const Worker *currentWorker = nullptr;

} // namespace

bool Worker::isCurrent() const { return currentWorker == this; }

Worker::~Worker() { release(); }

void Worker::run(llvm::function_ref<void()> job) {
  const Uninterrupted uninterrupted;
  const std::lock_guard lock(turn);
  if (!running && !released)
    running = startThread([](void *self) { static_cast<Worker *>(self)->serve(); }, this);
  if (!running) {
    std::fenv_t environment;
    std::fegetenv(&environment);
    std::fesetenv(FE_DFL_ENV);
    job();
    std::fesetenv(&environment);
    return;
  }

  task = job;
  setPhase(Phase::Job);
  while (waitWhile(Phase::Job) == Phase::Errand) {
    task();
    setPhase(Phase::Job);
  }
}

void Worker::runOnCaller(llvm::function_ref<void()> errand) {
  task = errand;
  setPhase(Phase::Errand);
  waitWhile(Phase::Errand);
}

void Worker::release() {
  std::unique_lock lock(turn);
  if (!running) {
    released = true;
    return;
  }
  lock.unlock();
  run([&] { released = true; });
}

void Worker::afterFork(bool inChild) {
  running &= !inChild;
  turn.unlock();
}

void Worker::serve() {
  currentWorker = this;
  for (bool last = false; !last;) {
    waitWhile(Phase::Idle);
    const auto job = task;
    job();
    last = released;
    running = !last;
    setPhase(Phase::Idle);
  }
  // The process's last thread runs its exit handlers, which may make first calls.
  currentWorker = nullptr;
}

void Worker::setPhase(Phase next) {
  phase = next;
  phase.notify_all();
}

Worker::Phase Worker::waitWhile(Phase current) {
  phase.wait(current);
  return phase;
}

} // namespace hone::jit
