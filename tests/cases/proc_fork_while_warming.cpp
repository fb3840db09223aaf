// Checks that children forked while functions are being optimized can compile, get hot and exit.
#include <cstdio>
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>
volatile unsigned divisor = 13;
template <int Salt> [[gnu::noinline]] unsigned step(unsigned x, unsigned m) {
  return (x ^ Salt) % m;
}
template <int Salt> [[gnu::noinline]] unsigned warm() {
  unsigned total = 0;
  for (unsigned i = 0; i < 200000; i++)
    total += step<Salt>(i * i, divisor);
  return total;
}
template <int Round> unsigned spawn() {
  unsigned total = warm<Round>();
  pid_t child = fork();
  if (child == 0)
    std::exit(int((warm<Round>() + warm<Round + 100>()) % 100));
  if constexpr (Round > 0)
    total += spawn<Round - 1>();
  int status = 0;
  waitpid(child, &status, 0);
  return total * 3 + status;
}
int main() { std::printf("%u\n", spawn<11>()); }
