// Checks aliases of data, of a static function and of another alias, while their target is hot.
#include <stdio.h>
int counters[2] = {3, 4};
extern int tallies[2] __attribute__((alias("counters")));
__attribute__((noinline)) static unsigned reduce(unsigned x, unsigned m) { return x % m; }
unsigned exported(unsigned, unsigned) __attribute__((alias("reduce")));
unsigned again(unsigned, unsigned) __attribute__((alias("exported")));
int renamed(void) __asm__("other.name");
int renamed(void) { return 8; }
int main(void) {
  volatile unsigned divisor = 7;
  unsigned total = 0;
  for (unsigned i = 0; i < 2000000; i++)
    total += exported(i, divisor) + again(i, divisor);
  unsigned (*volatile first)(unsigned, unsigned) = reduce,
                                       (*volatile last)(unsigned, unsigned) = again;
  int *volatile cell = &tallies[1];
  *cell += 10;
  printf("%u same %d data %d renamed %d\n", total, first == last, counters[1], renamed());
  return 0;
}
