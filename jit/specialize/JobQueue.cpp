#include "jit/specialize/JobQueue.h"

#include "jit/Threads.h"

#include <algorithm>

using namespace llvm;

namespace hone::jit {

void JobQueue::submit(const void *owner, std::function<void(Toolchain &)> work) {
  Lock lock(mutex);
  jobs.push_back({owner, std::move(work)});
  if (std::exchange(isDraining, true))
    return;
  lock.unlock();
  if (!hasThread || !startThread([](void *self) { static_cast<JobQueue *>(self)->drain(); }, this))
    worker.run([&] { drain(); });
}

void JobQueue::drain() {
  toolchain.shouldContinue = [this] { return !isCancelled; };
  Lock lock(mutex);
  while (!jobs.empty()) {
    const Job job = std::move(jobs.front());
    jobs.pop_front();
    currentOwner = job.owner;
    isCancelled = false;
    lock.unlock();
    job.work(toolchain);
    lock.lock();
    currentOwner = nullptr;
    announceChange();
  }
  isDraining = false;
  announceChange();
}

void JobQueue::finish(const void *owner) {
  auto isOwned = [&](const Job &job) { return job.owner == owner; };
  Lock lock(mutex);
  if (const auto job = find_if(jobs, isOwned); job != jobs.end())
    std::rotate(jobs.begin(), job, std::next(job));
  waitUntil(lock, [&] { return currentOwner != owner && none_of(jobs, isOwned); });
}

void JobQueue::cancel(const void *owner) {
  Lock lock(mutex);
  std::erase_if(jobs, [&](const Job &job) { return job.owner == owner; });
  if (currentOwner == owner)
    isCancelled = true;
  waitUntil(lock, [&] { return currentOwner != owner; });
}

JobQueue::Lock JobQueue::lockWhenIdle() {
  Lock lock(mutex);
  waitUntil(lock, [&] { return !isDraining; });
  return lock;
}

void JobQueue::announceChange() {
  ++changeCount;
  changeCount.notify_all();
}

void JobQueue::waitUntil(Lock &lock, function_ref<bool()> isDone) {
  while (!isDone()) {
    const unsigned seen = changeCount;
    lock.unlock();
    changeCount.wait(seen);
    lock.lock();
  }
}

} // namespace hone::jit
