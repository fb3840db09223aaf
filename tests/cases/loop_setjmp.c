// Checks setjmp before a hot loop and inside one, with jumps to both after the loops got hot.
#include <setjmp.h>
#include <stdio.h>
static jmp_buf before, inside;
__attribute__((noinline)) long step(long i, jmp_buf target) {
  if (i % 700000 == 699999)
    longjmp(target, 1);
  return i & 7;
}
int main(void) {
  volatile long i = 0, total = 0, jumps = 0;
  if (setjmp(before)) {
    jumps++;
    i++;
  }
  for (; i < 3000000; i++)
    total += step(i, before);
  printf("%ld %ld\n", total, jumps);
  for (i = 0; i < 1500000; i++) {
    if (setjmp(inside))
      jumps++;
    else
      total += step(i, inside);
  }
  printf("%ld %ld\n", total, jumps);
  return 0;
}
