// Checks that a hot multiply-add gives bit-identical results on every call, with and without the
// usual argument.
#include <stdio.h>
volatile double k = 1 + 0x1p-30, x = 1 - 0x1p-30, c = -1;
__attribute__((noinline)) double madd(double a, double b, double d) { return a * b + d; }
int main(void) {
  double first = madd(k, x, c);
  long changed = 0;
  for (long i = 0; i < 4000000; i++)
    changed += madd(k, x, c) != first;
  k = 1 - 0x1p-30, x = 1 + 0x1p-30;
  changed += madd(k, x, c) != first;
  printf("changed %ld\n", changed);
  return 0;
}
