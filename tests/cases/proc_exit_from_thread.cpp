// Checks that exit() on a second thread runs handlers and destructors while main is in a hot loop.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
struct Note {
  const char *text;
  ~Note() { std::puts(text); }
};
Note global{"static destructor"};
std::atomic<long> progress;
[[gnu::noinline]] void leave() {
  std::puts("leaving");
  std::exit(9);
}
int main() {
  std::atexit([] { std::puts("handler"); });
  std::thread([] {
    while (progress.load(std::memory_order_relaxed) < 3000000)
      std::this_thread::yield();
    leave();
  }).detach();
  for (long i = 0;; i++)
    progress.store(i, std::memory_order_relaxed);
}
