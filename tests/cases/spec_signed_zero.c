// Checks that a function hot with 0.0 still tells -0.0 apart.
#include <math.h>
#include <stdio.h>
volatile double arg = 0.0;
__attribute__((noinline)) double signed_by(double x, double z) { return copysign(x, z); }
int main(void) {
  double s = 0;
  for (int i = 0; i < 4000000; i++)
    s += signed_by(i & 3, arg);
  arg = -0.0;
  double t = 0;
  for (int i = 0; i < 1000; i++)
    t += signed_by(i & 3, arg);
  printf("%.1f %.1f\n", s, t);
  return 0;
}
