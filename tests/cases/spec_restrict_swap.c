// Checks that buffers swapped in a hot loop are not taken to be distinct from one pass to the next.
#include <stdio.h>
enum { size = 64 };
static void smooth(const unsigned *restrict from, unsigned *restrict to, int count) {
  for (int i = 1; i < count - 1; i++)
    to[i] = from[i - 1] + 3 * from[i] + (from[i + 1] >> 1);
}
__attribute__((noinline)) unsigned iterate(unsigned *restrict first, unsigned *restrict second,
                                           int count, int steps) {
  unsigned *from = first, *to = second, total = 0;
  for (int step = 0; step < steps; step++) {
    smooth(from, to, count);
    // Reads through the original name what was just written through a swapped one.
    total += first[1] ^ second[2];
    to[0] += total;
    unsigned *previous = from;
    from = to;
    to = previous;
  }
  return total + first[5] + second[5];
}
int main(void) {
  static unsigned first[size] = {1, 2, 3}, second[size];
  volatile int count = size;
  printf("%u\n", iterate(first, second, count, 100001));
  count = 4;
  printf("%u\n", iterate(second, first, count, 1000000));
  return 0;
}
