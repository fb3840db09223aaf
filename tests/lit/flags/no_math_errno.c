// Without errno, library calls become intrinsics, which must not fold on observed values either.
// RUN: %compare_with_native -fno-math-errno %s | FileCheck %s
// CHECK: differ 0

#include <math.h>
#include <stdio.h>

volatile double two = 2, half = 0.5, eight = 8;
double (*volatile library_pow)(double, double) = pow;

__attribute__((noinline)) double square(double x, double exponent) { return pow(x, exponent); }
__attribute__((noinline)) double root(double x, double exponent) { return pow(x, exponent); }
__attribute__((noinline)) double grow(double base, double x) { return pow(base, x); }
__attribute__((noinline)) double exact(double x, double by) {
  return floor(sqrt(x) * by) + fmod(x, by);
}

int main(void) {
  long differ = 0;
  double total = 0;
  for (int i = 1; i < 400000; i++) {
    double x = (1 + i * 0x1.0914p-19) / 3;
    differ += square(x, two) != library_pow(x, two);
    differ += root(x, half) != library_pow(x, half);
    differ += grow(eight, x) != library_pow(eight, x);
    total += exact(x, eight);
  }
  printf("differ %ld total %a\n", differ, total);
}
