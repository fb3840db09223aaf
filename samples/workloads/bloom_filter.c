/* A Bloom filter whose bit count and probe count are fixed when it is created. */
#include "workload.h"

static int count_set_probes(const uint8_t *bits, uint64_t key, uint64_t bit_count, int probes) {
  uint64_t hash = key * 0x9e3779b97f4a7c15u, step = (hash >> 29) | 1;
  int found = 0;
  for (int i = 0; i < probes; i++, hash += step) {
    uint64_t bit = hash % bit_count;
    found += bits[bit / 8] >> (bit % 8) & 1;
  }
  return found;
}

int main(int argc, char **argv) {
  uint64_t bit_count = SETTING(1, 200003), hits = 0;
  int probes = SETTING(2, 5);
  uint8_t *bits = random_bytes(bit_count / 8 + 1);
  for (uint64_t key = 0; key < 80000000ull * SCALE; key++)
    hits += count_set_probes(bits, key, bit_count, probes) == probes;
  printf("%llu\n", (unsigned long long)hits);
}
