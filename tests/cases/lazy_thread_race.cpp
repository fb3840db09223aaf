// Checks that threads which make the first calls of the same functions at the same moment all get
// right results.
#include <atomic>
#include <cstdio>
#include <thread>
template <int N> [[gnu::noinline]] unsigned step(unsigned x) {
  if constexpr (N == 0)
    return x;
  else
    return step<N - 1>(x * 3 + N) ^ N;
}
std::atomic<int> ready;
int main() {
  unsigned out[4];
  std::thread t[4];
  for (int i = 0; i < 4; i++)
    t[i] = std::thread([&, i] {
      ++ready;
      while (ready < 4)
        std::this_thread::yield();
      out[i] = step<24>(i);
    });
  for (auto &x : t)
    x.join();
  std::printf("%u %u %u %u\n", out[0], out[1], out[2], out[3]);
}
