// Checks that pthread_cancel unwinds hot frames, through destructors and a catch-all that rethrows.
#include <atomic>
#include <cstdio>
#include <pthread.h>
#include <sched.h>
struct Note {
  const char *text;
  ~Note() { std::puts(text); }
};
std::atomic<bool> hot;
volatile unsigned period = 1000, sink;
[[gnu::noinline]] void poll(unsigned i, unsigned every) {
  if (i % every == 0)
    pthread_testcancel();
}
[[gnu::noinline]] void spin() {
  Note note{"inner"};
  for (unsigned i = 0;; i++) {
    sink = i;
    if (i == 4000000)
      hot = true;
    poll(i, period);
  }
}
static void *work(void *) {
  Note note{"outer"};
  try {
    spin();
  } catch (...) {
    std::puts("passing");
    throw;
  }
  return nullptr;
}
int main() {
  pthread_t thread;
  pthread_create(&thread, nullptr, work, nullptr);
  while (!hot)
    sched_yield();
  pthread_cancel(thread);
  void *result = nullptr;
  pthread_join(thread, &result);
  std::printf("cancelled %d\n", result == PTHREAD_CANCELED);
}
