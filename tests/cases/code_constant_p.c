// Checks that __builtin_constant_p never turns true for a value that is only observed to be stable.
#include <stdio.h>
volatile int setting = 5;
__attribute__((noinline)) int divide(int x, int by) {
  return __builtin_constant_p(by) ? -1 : x / by;
}
// As in the C library's headers, the second arm links only if the first is folded away.
void undefined_on_purpose(void);
static inline __attribute__((always_inline)) int checked(int size) {
  if (__builtin_constant_p(size) && size > 4)
    undefined_on_purpose();
  return size;
}
int main(void) {
  long total = 0;
  for (int i = 0; i < 3000000; i++)
    total += divide(i, setting) + i % checked(setting) + checked(2);
  printf("%ld literal %d\n", total, __builtin_constant_p(3 + 4));
  return 0;
}
