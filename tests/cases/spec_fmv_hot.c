// Checks that a hot multiversioned function keeps the CPU's version when its constant argument
// changes.
#include <stdio.h>
volatile long arg = 3;
__attribute__((target("default"))) long f(long k, long x, int *v) {
  *v = 0;
  return x / k;
}
__attribute__((target("avx2"))) long f(long k, long x, int *v) {
  *v = 1;
  return x / k;
}
int main(void) {
  __builtin_cpu_init();
  int want = !!__builtin_cpu_supports("avx2"), got, bad = 0;
  long s = 0;
  for (long i = 0; i < 4000100; i++) {
    if (i == 4000000)
      arg = -5;
    s += f(arg, i, &got);
    bad |= got != want;
  }
  printf("%ld %s\n", s, bad ? "wrong version" : "ok");
  return 0;
}
