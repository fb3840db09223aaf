// Checks a C99 inline function with no external definition, and an asm operand that is constant
// only once inlined.
#include <stdio.h>
inline int twice(int x) { return 2 * x; }
static inline __attribute__((always_inline)) int marked(int x, const int mark) {
  __asm__("" : "+r"(x) : "i"(mark));
  return x + mark;
}
int main(void) {
  volatile int x = 20;
  printf("%d\n", marked(twice(x), 2));
  return 0;
}
