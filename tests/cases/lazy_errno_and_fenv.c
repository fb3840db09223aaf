// Checks that errno, the rounding mode and floating-point flags are unchanged by a function's first
// call.
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#pragma STDC FENV_ACCESS ON
__attribute__((noinline)) int see_errno(void) { return errno; }
__attribute__((noinline)) int see_flags(void) { return fetestexcept(FE_ALL_EXCEPT); }
__attribute__((noinline)) int see_mode(void) { return fegetround(); }
int main(void) {
  errno = EDOM;
  int e = see_errno();
  feclearexcept(FE_ALL_EXCEPT);
  int f = see_flags();
  fesetround(FE_UPWARD);
  int m = see_mode();
  fesetround(FE_TONEAREST);
  printf("errno kept %d flags %d mode kept %d\n", e == EDOM, f, m == FE_UPWARD);
  return 0;
}
