#include "jit/link/ThreadDestructors.h"

#include "jit/CallsProgram.h"
#include "jit/Threads.h"
#include "jit/link/Arena.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <pthread.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

namespace hone::jit {
namespace {

struct Entry {
  /// Null once it isn't to run.
  const Arena *arena;
  void (*destructor)(void *);
  void *object;
  pthread_t thread;
  bool isRunning = false;
  /// Its own place in `entries`.
  std::list<Entry>::iterator position{};
};

std::mutex mutex;
std::condition_variable finished;
std::vector<const Arena *> arenas;
std::list<Entry> entries;

/// The lock is given up meanwhile.
CALLS_PROGRAM void run(Entry &entry, std::unique_lock<std::mutex> &lock) {
  entry.isRunning = true;
  lock.unlock();
  entry.destructor(entry.object);
  lock.lock();
  entry.isRunning = false;
  entry.arena = nullptr;
  finished.notify_all();
}

void atThreadExit(void *untyped) {
  auto &entry = *static_cast<Entry *>(untyped);
  std::unique_lock lock(mutex);
  if (entry.arena)
    run(entry, lock);
  const Uninterrupted uninterrupted;
  entries.erase(entry.position);
}

} // namespace

ThreadDestructors::ThreadDestructors(const Arena &arena) : arena(arena) {
  static std::once_flag once;
  std::call_once(once, [] {
    pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  });
  const std::lock_guard lock(mutex);
  arenas.push_back(&arena);
}

ThreadDestructors::~ThreadDestructors() {
  std::unique_lock lock(mutex);
  finished.wait(lock, [&] {
    return llvm::none_of(entries, [&](const Entry &entry) {
      return entry.arena == &arena && entry.isRunning &&
             !pthread_equal(entry.thread, pthread_self());
    });
  });
  for (Entry &entry : entries)
    if (entry.arena == &arena)
      entry.arena = nullptr;
  std::erase(arenas, &arena);
}

void ThreadDestructors::runOwn() {
  std::unique_lock lock(mutex);
  // Newest first. A destructor may make another such object, which goes to the front.
  for (auto next = entries.begin(); next != entries.end();)
    if (next->arena == &arena && !next->isRunning && pthread_equal(next->thread, pthread_self())) {
      run(*next, lock);
      next = entries.begin();
    } else {
      ++next;
    }
}

int ThreadDestructors::add(void (*destructor)(void *), void *object, void *library) {
  Entry *entry = nullptr;
  {
    const Uninterrupted uninterrupted;
    const std::lock_guard lock(mutex);
    const auto owner =
        llvm::find_if(arenas, [&](const Arena *arena) { return arena->holds(library); });
    if (owner != arenas.end()) {
      entry = &entries.emplace_front(Entry{*owner, destructor, object, pthread_self()});
      entry->position = entries.begin();
    }
  }
  return entry ? __cxa_thread_atexit_impl(atThreadExit, entry, &mutex)
               : __cxa_thread_atexit_impl(destructor, object, library);
}

} // namespace hone::jit
