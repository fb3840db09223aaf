// Checks that a callee's restrict parameters say nothing about its caller's other calls.
#include <stdio.h>
static inline void step(int *restrict out, const int *restrict d, int use, int x) {
  if (use)
    *out = x / *d + x % *d;
  else
    *out = 5 + (x & 3);
}
__attribute__((noinline)) long run(int *a, int n, int k, int x) {
  const int *d = a + k;
  long s = *d;
  for (int i = 0; i < n; i++) {
    step(a + i, d, i != k, x + i * 1000);
  }
  return s + a[n - 1];
}
int main(int c, char **v) {
  static int a[200];
  long s = 0;
  for (int r = 0; r < 300000; r++) {
    int k = r % 1000 ? 150 + r % 40 : r / 1000 % 50;
    a[k] = 3;
    s += run(a, 100, k, r);
  }
  printf("%ld\n", s);
}
