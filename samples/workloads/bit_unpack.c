/* A column reader: three columns, each bit-packed at its own width, share one routine. */
#include "workload.h"

#ifdef FIXED /* one copy per width */
#define PER_WIDTH static inline __attribute__((always_inline))
#else
#define PER_WIDTH static
#endif

PER_WIDTH void unpack_group(const uint8_t *restrict packed, uint32_t *restrict out,
                            unsigned width) {
  for (unsigned i = 0; i < 32; i++) {
    uint64_t word;
    memcpy(&word, packed + i * width / 8, sizeof word);
    out[i] = (uint32_t)(word >> (i * width % 8) & ((1ull << width) - 1));
  }
}

PER_WIDTH void unpack(const uint8_t *packed, uint32_t *out, unsigned groups, unsigned width) {
  for (unsigned g = 0; g < groups; g++)
    unpack_group(packed + g * 4 * width, out + g * 32, width);
}

int main(int argc, char **argv) {
  unsigned first = SETTING(1, 3), second = SETTING(2, 8), third = SETTING(3, 17), groups = 128;
  uint8_t *packed = random_bytes(groups * 4 * 32 + 64);
  uint32_t *out = malloc(groups * 32 * sizeof *out);
  uint64_t total = 0;
  for (unsigned page = 0; page < 200000 * SCALE; page++) {
    unpack(packed + page % 32, out, groups, first), total += out[page % 4096];
    unpack(packed + page % 32, out, groups, second), total += out[page % 4096];
    unpack(packed + page % 32, out, groups, third), total += out[page % 4096];
  }
  printf("%llu\n", (unsigned long long)total);
}
