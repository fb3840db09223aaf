// Checks that a hot recursive function works when its inner calls pass other values than the hot
// one.
#include <stdio.h>
volatile unsigned depth = 3;
__attribute__((noinline)) unsigned walk(unsigned d, unsigned x) {
  return d == 0 ? x : walk(d - 1, x + d) * 3 + (d > 2 ? walk(d - 3, x ^ 5) : 1);
}
int main(void) {
  unsigned s = 0;
  for (unsigned i = 0; i < 3000000; i++)
    s += walk(depth, i);
  depth = 9;
  unsigned a = walk(depth, 1);
  depth = 0;
  printf("%u %u %u\n", s, a, walk(depth, 1));
  return 0;
}
