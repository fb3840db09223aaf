// Checks that inlining a helper with literal arguments doesn't change floating-point results in
// mid-run.
#include <math.h>
#include <stdio.h>
static double raise_to(double x, double exponent) { return pow(x, exponent); }
static double madd(double a, double b, double c) { return a * b + c; }
__attribute__((noinline)) double square(double x) { return raise_to(x, 2); }
__attribute__((noinline)) double residue(void) { return madd(1 + 0x1p-30, 1 - 0x1p-30, -1); }
enum { count = 20000 };
static double input(int i) { return (1 + i * 0x1.0914p-17) / 3; }
int main(void) {
  static double first[count];
  double first_residue = residue();
  long changed = 0;
  for (int i = 0; i < count; i++)
    first[i] = square(input(i));
  for (int round = 0; round < 300; round++)
    for (int i = 0; i < count; i++)
      changed += square(input(i)) != first[i] || residue() != first_residue;
  printf("changed %ld\n", changed);
  return 0;
}
