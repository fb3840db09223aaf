// Checks first calls in a signal handler that interrupts malloc, whose locks are then held.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sys/time.h>
#include <utility>
constexpr int count = 24;
volatile std::sig_atomic_t ticks, total;
template <int Index> [[gnu::noinline]] int fresh() { return Index * Index; }
template <int... Index> int callFresh(int which, std::integer_sequence<int, Index...>) {
  static constexpr int (*table[])() = {fresh<Index>...};
  return table[which]();
}
static void onTimer(int) {
  if (ticks == count)
    return;
  total = total + callFresh(ticks, std::make_integer_sequence<int, count>());
  ticks = ticks + 1;
}
int main() {
  std::signal(SIGALRM, onTimer);
  // Counts from a one-shot timer, so that the loop is running again when each signal comes.
  for (int round = 0; round < count; round++) {
    itimerval timer{{0, 0}, {0, 300}};
    setitimer(ITIMER_REAL, &timer, nullptr);
    for (unsigned i = 0; ticks == round; i++) {
      // Too large for the per-thread cache, which takes no lock.
      void *volatile block = std::malloc(2000 + i % 64 * 512);
      std::free(block);
    }
  }
  std::printf("%d\n", int(total));
}
