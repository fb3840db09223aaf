// Takes a number of calls, and a divisor as the product of the other arguments.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) unsigned reduce(unsigned value, unsigned divisor) {
  return value % divisor + value / divisor % divisor;
}

int main(int argc, char **argv) {
  unsigned divisor = 1, total = 0;
  for (int i = 2; i < argc; i++)
    divisor *= (int)strtol(argv[i], NULL, 10);
  for (unsigned i = 0, calls = (int)strtol(argv[1], NULL, 10); i < calls; i++)
    total += reduce(i * 2654435761u, divisor);
  printf("%u\n", total);
}
