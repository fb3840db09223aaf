/* The divisor changes about every millisecond and never returns: no variant can pay for itself. */
#include "divide.h"

int main(int argc, char **argv) {
  uint32_t *block = random_block(), first = SETTING(1, 3), total = 0;
  for (uint32_t step = 0; step < 1000 * SCALE; step++)
    total += repeat(block, first + step, 2000);
  printf("%u\n", total);
}
