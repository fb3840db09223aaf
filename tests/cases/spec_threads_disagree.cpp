// Checks threads that run one hot function on different settings, and see an atomic one change.
#include <atomic>
#include <cstdio>
#include <thread>
std::atomic<unsigned> mode{3};
[[gnu::noinline]] unsigned reduce(const unsigned &divisor, unsigned x) { return x % divisor; }
int main() {
  unsigned totals[3] = {};
  std::atomic<int> warm{0};
  std::thread threads[3];
  for (unsigned index = 0; index < 3; index++)
    threads[index] = std::thread([&, index, divisor = 5 + 2 * index] {
      for (unsigned i = 0; i < 2000000; i++)
        totals[index] += reduce(divisor, i);
      // Never ends if the load of `mode` is taken out of the loop.
      for (unsigned long i = 0; 30 % mode.load(std::memory_order_relaxed) == 0; i++)
        if (i == 1000000)
          warm++;
    });
  while (warm < 3)
    std::this_thread::yield();
  mode = 7;
  for (std::thread &thread : threads)
    thread.join();
  std::printf("%u %u %u\n", totals[0], totals[1], totals[2]);
}
