// Checks that a function hot with constant operands follows later rounding-mode changes and still
// raises flags.
#include <fenv.h>
#include <stdio.h>
#pragma STDC FENV_ACCESS ON
volatile double top = 1, bottom = 3, sink;
__attribute__((noinline)) double ratio(double a, double b) { return a / b; }
int main(void) {
  for (int i = 0; i < 4000000; i++)
    sink = ratio(top, bottom);
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  for (int m = 0; m < 3; m++) {
    fesetround(modes[m]);
    feclearexcept(FE_ALL_EXCEPT);
    sink = ratio(top, bottom);
    int inexact = fetestexcept(FE_INEXACT) != 0;
    fesetround(FE_TONEAREST);
    printf("%a inexact %d\n", sink, inexact);
  }
  return 0;
}
