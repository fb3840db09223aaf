// Checks hot loops that read variadic arguments, with va_start before, inside and after the loop.
#include <stdarg.h>
#include <stdio.h>
__attribute__((noinline)) double spread(long gap, ...) {
  va_list arguments;
  va_start(arguments, gap);
  double total = 0, scale = 0;
  for (long i = 0; i < 10 * gap; i++) {
    if (i % gap == 0) {
      scale = va_arg(arguments, double);
      scale += va_arg(arguments, int);
    }
    total += scale;
  }
  va_end(arguments);
  va_start(arguments, gap);
  total += va_arg(arguments, double);
  va_end(arguments);
  return total;
}
__attribute__((noinline)) long restart(long rounds, ...) {
  long total = 0;
  for (long i = 0; i < rounds; i++) {
    va_list arguments;
    va_start(arguments, rounds);
    for (long k = 0; k <= i % 8; k++)
      total += va_arg(arguments, int);
    va_end(arguments);
  }
  return total;
}
int main(void) {
  printf("%.1f\n",
         spread(300000, .5, 1, 1., 2, 2., 3, 3., 4, 4., 5, 5., 6, 6., 7, 7., 8, 8., 9, 9., 10));
  printf("%ld\n", restart(1000000, 1, 2, 3, 4, 5, 6, 7, 8));
  return 0;
}
