// Checks guaranteed tail calls through a table, with stack arguments, and from after a hot loop.
#include <stdio.h>
typedef unsigned long word;
typedef word Handler(word left, word value, word m, word a, word b, word c, word d, word e);
static Handler add, mix, spin;
Handler *volatile handlers[] = {add, mix};
static word add(word left, word value, word m, word a, word b, word c, word d, word e) {
  if (left == 0)
    return value + a + b + c + d * 3 + e;
  __attribute__((musttail)) return handlers[value & 1](left - 1, value + left % m, m, b, c, d, e,
                                                       a);
}
static word mix(word left, word value, word m, word a, word b, word c, word d, word e) {
  __attribute__((musttail)) return add(left, value * 3 + e, m, a, b, c, e, d);
}
static word spin(word left, word value, word m, word a, word b, word c, word d, word e) {
  for (word i = 0; i < left; i++)
    value += i % m;
  __attribute__((musttail)) return add(left, value, m, a, b, c, d, e);
}
int main(void) {
  volatile word divisor = 7;
  printf("%lu\n", spin(3000000, 0, divisor, 1, 2, 3, 4, 5));
  printf("%lu\n", add(1000000, 0, divisor + 4, 1, 2, 3, 4, 5));
  return 0;
}
