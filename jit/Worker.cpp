#include "jit/Worker.h"

#include "jit/Threads.h"

namespace hone::jit {

namespace {

thread_local const Worker *currentWorker = nullptr;

} // namespace

bool Worker::isCurrent() const { return currentWorker == this; }

Worker::~Worker() { release(); }

void Worker::run(llvm::function_ref<void()> job) {
  const Uninterrupted uninterrupted;
  const std::lock_guard lock(turn);
  if (!running)
    running = startThread([](void *self) { static_cast<Worker *>(self)->serve(); }, this);
  // A process that has run out of threads still has to go on.
  if (!running)
    return job();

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
