// A plugin whose one setting is a divisor.
#include "settle.h"

static int streak;
int settled;

unsigned sumResidues(unsigned divisor) {
  unsigned sum = 0;
  for (unsigned value = 0; value < 20000; ++value)
    sum += value * 2654435761U % divisor;
  settled = hasSettled(&streak);
  return sum;
}
