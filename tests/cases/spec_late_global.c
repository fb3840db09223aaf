// Checks that a hot function sees a file-local global change late and keeps one copy of its static
// counter.
#include <stdio.h>
static long bias = 1;
volatile long arg = 3;
__attribute__((noinline)) long eval(long k, long x, long *count) {
  static long calls;
  *count = ++calls;
  return k * x + bias;
}
__attribute__((noinline)) void configure(const char *text) { sscanf(text, "%ld", &bias); }
int main(void) {
  long s = 0, n;
  for (long i = 0; i < 4000000; i++)
    s += eval(arg, i & 7, &n);
  configure("500");
  long a = eval(arg, 1, &n);
  arg = 4;
  long b = eval(arg, 1, &n);
  printf("%ld %ld %ld calls %ld\n", s, a, b, n);
  return 0;
}
