// Checks that longjmp out of a hot function lands in its caller, before and after the constant
// argument changes.
#include <setjmp.h>
#include <stdio.h>
static jmp_buf env;
static volatile long i, sum, jumps, every = 1000000;
__attribute__((noinline)) long step(long x, long period) {
  if (x % period == period - 1)
    longjmp(env, 1);
  return x & 3;
}
int main(void) {
  if (setjmp(env)) {
    jumps++;
    i++;
  }
  for (; i < 4000100; i++) {
    if (i == 4000000)
      every = 10;
    sum += step(i, every);
  }
  printf("%ld %ld\n", sum, jumps);
  return 0;
}
