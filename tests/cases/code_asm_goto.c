// Checks asm goto, with an output, in a hot function and as the way out of a hot loop.
#include <stdio.h>
__attribute__((noinline)) unsigned saturate(unsigned x, unsigned by) {
  __asm__ goto("addl %1, %0\n jc %l[overflow]" : "+r"(x) : "r"(by) : "cc" : overflow);
  return x;
overflow:
  return ~0u;
}
int main(void) {
  volatile unsigned by = 0x80000000u;
  unsigned long total = 0;
  unsigned i = 0;
  for (;; i++) {
    total += saturate(i * 4099, by);
    __asm__ goto("cmpl $3000000, %0\n je %l[done]" : : "r"(i) : "cc" : done);
  }
done:
  printf("%u %lu\n", i, total);
  return 0;
}
