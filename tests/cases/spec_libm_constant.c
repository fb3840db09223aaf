// Checks that pow with a hot exponent of 2 still returns the C library's bits, which are not always
// x * x.
#include <math.h>
#include <stdio.h>
volatile double two = 2;
double (*volatile library_pow)(double, double) = pow;
__attribute__((noinline)) double raise_to(double x, double exponent) { return pow(x, exponent); }
int main(void) {
  long differ = 0;
  for (int i = 1; i < 4000000; i++) {
    double x = 1 + i * 0x1.0914p-23;
    x /= 3;
    differ += raise_to(x, two) != library_pow(x, two);
  }
  printf("differ %ld\n", differ);
  return 0;
}
