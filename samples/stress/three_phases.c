/* The divisor has three long phases: each is worth a variant of its own. */
#include "divide.h"

int main(int argc, char **argv) {
  uint32_t *block = random_block();
  const uint32_t divisors[] = {SETTING(1, 7), SETTING(2, 1000), SETTING(3, 641)};
  for (int phase = 0; phase < 3; phase++)
    printf("%u\n", repeat(block, divisors[phase], 700000L * SCALE));
}
