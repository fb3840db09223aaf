// Checks that a function hot with one callback uses the new one when the callback changes or
// becomes null.
#include <stdio.h>
#include <stdlib.h>
typedef long (*op)(long);
static long inc(long x) { return x + 1; }
static long sq(long x) { return x * x; }
op volatile current = inc;
__attribute__((noinline)) long apply(op f, long x) { return f ? f(x) + (f == inc) : -x; }
static long loop(long n) {
  long s = 0;
  for (long i = 0; i < n; i++)
    s += apply(current, (i & 15) - 4);
  return s;
}
int main(void) {
  printf("%ld\n", loop(4000000));
  current = sq;
  printf("%ld\n", loop(160));
  current = labs;
  printf("%ld\n", loop(160));
  current = 0;
  printf("%ld\n", loop(160));
  return 0;
}
