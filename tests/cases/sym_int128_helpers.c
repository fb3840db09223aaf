// Checks that the helper routines behind 128-bit division, conversion and complex arithmetic
// resolve.
#include <complex.h>
#include <stdio.h>
volatile unsigned __int128 big = ((unsigned __int128)0x123456789abcdefULL << 64) | 77;
volatile __int128 by = -1000003;
volatile double huge = 0x1p100, one = 1, two = 2;
static void show(unsigned __int128 v) {
  printf("%016llx%016llx\n", (unsigned long long)(v >> 64), (unsigned long long)v);
}
int main(void) {
  show(big / (unsigned __int128)-by);
  show((__int128)big / by);
  show((__int128)big % by);
  show((__int128)huge);
  printf("%a\n", (double)big);
  double complex q = __builtin_complex(two * two, +two) / __builtin_complex(+one, +one);
  printf("%g %g %g\n", creal(q), cimag(q), __builtin_powi(two, (int)(two * 5)));
  return 0;
}
