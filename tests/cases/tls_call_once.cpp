// Checks that std::call_once and std::async work, which needs thread-local state shared with the
// C++ library.
#include <cstdio>
#include <future>
#include <mutex>
std::once_flag flag;
int runs;
int main() {
  for (int i = 0; i < 3; i++)
    std::call_once(flag, [] { ++runs; });
  auto f = std::async(std::launch::async, [] { return runs + 41; });
  int got = f.get();
  std::printf("runs %d value %d\n", runs, got);
}
