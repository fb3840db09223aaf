// Checks recursion that takes under half of an 8 MiB stack when optimized natively.
#include <stdio.h>
__attribute__((noinline)) unsigned long descend(unsigned long depth, unsigned long seed) {
  if (depth == 0)
    return seed;
  unsigned long a = seed * 3, b = a ^ depth, c = b + (a >> 5), d = c * 7, e = d ^ (c >> 3);
  unsigned long below = descend(depth - 1, e);
  return (below >> 1) ^ (below * 5 + depth);
}
int main(void) {
  volatile unsigned long depth = 200000;
  unsigned long total = 0;
  for (int round = 0; round < 10; round++)
    total += descend(depth, round);
  printf("%lu\n", total);
  return 0;
}
