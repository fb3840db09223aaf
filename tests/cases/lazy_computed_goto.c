// Checks an interpreter loop that dispatches through a static table of label addresses.
#include <stdio.h>
__attribute__((noinline)) long run(const unsigned char *pc, long acc) {
  static void *const ops[] = {&&stop, &&inc, &&dbl, &&neg};
  goto *ops[*pc++];
inc:
  acc += 1;
  goto *ops[*pc++];
dbl:
  acc *= 2;
  goto *ops[*pc++];
neg:
  acc = -acc;
  goto *ops[*pc++];
stop:
  return acc;
}
unsigned char code[] = {1, 2, 2, 1, 3, 2, 0};
int main(void) {
  long s = 0;
  for (long i = 0; i < 3000000; i++)
    s += run(code, i & 7);
  code[4] = 1;
  printf("%ld %ld\n", s, run(code, 3));
  return 0;
}
