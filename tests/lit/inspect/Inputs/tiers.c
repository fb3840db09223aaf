// `reduce` ends up specialized, `scatter` optimized, and the loop in `main` in a continuation.
#include <stdio.h>
#include <stdlib.h>

enum Mode { Quiet, Loud } mode = Loud;
static unsigned table[64];

__attribute__((noinline)) void show_total(unsigned total) {
  static int calls = 41;
  printf("%u %d\n", total, ++calls);
}

static inline void check(unsigned round, unsigned last, unsigned sum) {
  if (round == last)
    show_total(sum);
}

__attribute__((noinline)) unsigned reduce(unsigned round, unsigned last, unsigned divisor) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 64; i++)
    sum += (table[i] + round) % divisor;
  check(round, last, sum);
  return sum + 1;
}

__attribute__((noinline)) void scatter(unsigned width) {
  for (unsigned i = 0; i < width; i++)
    table[i] += i;
}

int main(int argc, char **argv) {
  unsigned divisor = strtol(argv[1], 0, 10), rounds = strtol(argv[argc - 1], 0, 10), total = 0;
  for (unsigned round = 0; round < rounds; round++) {
    scatter(1 + round * 2654435761u % 61);
    total += reduce(round, rounds - 1, divisor);
  }
  show_total(total);
}
