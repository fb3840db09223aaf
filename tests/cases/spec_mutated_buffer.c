// Checks that a function hot with one const pointer sees later writes to the memory behind it.
#include <stdio.h>
int weights[4] = {1, 2, 3, 4};
const int *volatile arg = weights;
__attribute__((noinline)) long dot(const int *restrict w, long x) {
  return w[0] + w[1] * x + w[2] * (x & 1) + w[3];
}
static long loop(long n) {
  long s = 0;
  for (long i = 0; i < n; i++)
    s += dot(arg, i & 7);
  return s;
}
int main(void) {
  printf("%ld\n", loop(4000000));
  weights[1] = -50;
  printf("%ld\n", loop(80));
  int local[4] = {5, 6, 7, 8};
  arg = local;
  printf("%ld\n", loop(4000000));
  local[3] = 1000;
  printf("%ld\n", loop(80));
  return 0;
}
