// The destructors of a program's thread-local objects.
#pragma once

namespace hone::jit {

class Arena;

/// glibc keeps a library loaded for as long as a thread has such an object, but it knows of no
/// library in an arena. So these are skipped once their code is gone.
class ThreadDestructors {
public:
  explicit ThreadDestructors(const Arena &arena);
  ThreadDestructors(const ThreadDestructors &) = delete;
  /// Waits for those that are running, and drops the rest.
  ~ThreadDestructors();

  /// Destroys the calling thread's objects.
  void runOwn();

  /// Stands in for `__cxa_thread_atexit`. `library` is in the arena of the code that calls it.
  static int add(void (*destructor)(void *), void *object, void *library);

private:
  const Arena &arena;
};

} // namespace hone::jit
