/* The divisor cycles through 1,000 values: too many to keep a variant for each. */
#include "divide.h"

int main(int argc, char **argv) {
  uint32_t *block = random_block(), values = SETTING(1, 1000), total = 0;
  for (uint32_t step = 0; step < 100000 * SCALE; step++)
    total += repeat(block, 3 + step % values, 20);
  printf("%u\n", total);
}
