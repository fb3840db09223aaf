/* A small multiversioned function in a hot loop: ahead of time, each call goes through an ifunc. */
#include "workload.h"

#ifdef FIXED
#define MULTIVERSIONED static
#elif defined(__aarch64__)
#define MULTIVERSIONED __attribute__((target_clones("sve", "default")))
#else
#define MULTIVERSIONED __attribute__((target_clones("avx512f", "avx2", "sse4.2", "default")))
#endif

MULTIVERSIONED uint32_t mix(uint32_t value, uint32_t seed) {
  value = (value ^ seed) * 0x85ebca6bu;
  return value ^ value >> 13;
}

static uint32_t hash_column(const uint32_t *values, int count, uint32_t seed) {
  uint32_t total = 0;
  for (int i = 0; i < count; i++)
    total += mix(values[i], seed);
  return total;
}

int main(int argc, char **argv) {
  int count = SETTING(1, 4096);
  uint32_t *values = (uint32_t *)random_bytes(count * sizeof *values), total = 0;
  for (uint32_t seed = 0; seed < 200000 * SCALE; seed++)
    total += hash_column(values, count, seed);
  printf("%u\n", total);
}
