// Checks that a function's address is the same from data, from inside itself, and before and after
// it becomes hot.
#include <stdio.h>
typedef void (*any)(void);
long sink;
__attribute__((noinline)) any self(int k, long i) {
  sink += i % k;
  return (any)self;
}
any volatile stored = (any)self;
volatile int seven = 7;
int main(void) {
  any volatile before = (any)self;
  long differ = 0;
  for (long i = 0; i < 3000000; i++)
    differ += self(seven, i) != stored;
  any volatile after = (any)self;
  printf("data %d later %d inside differs %ld sum %ld\n", before == stored, before == after, differ,
         sink);
  return 0;
}
