/* Sketches DNA reads: counts the smallest k-mer of each window, with options in a global struct. */
#include "workload.h"

static struct {
  int k, window;
  uint32_t buckets;
} options;

static uint32_t encode(const uint8_t *bases, int k) {
  uint32_t code = 0;
  for (int i = 0; i < k; i++)
    code = code << 2 | (bases[i] >> 1 & 3);
  return code * 0x9e3779b1u;
}

static void sketch(const uint8_t *read, int length, uint32_t *hashes, uint16_t *counts) {
  int kmers = length - options.k + 1;
  for (int at = 0; at < kmers; at++)
    hashes[at] = encode(read + at, options.k);
  for (int at = 0; at + options.window <= kmers; at++) {
    uint32_t smallest = UINT32_MAX;
    for (int i = 0; i < options.window; i++)
      if (hashes[at + i] < smallest)
        smallest = hashes[at + i];
    counts[smallest % options.buckets]++;
  }
}

int main(int argc, char **argv) {
  options.k = SETTING(1, 11);
  options.window = SETTING(2, 5);
  options.buckets = SETTING(3, 10007);
  const int genome_size = 100000;
  uint8_t *genome = random_bytes(genome_size + 256);
  for (int i = 0; i < genome_size + 256; i++)
    genome[i] = "ACGT"[genome[i] % 4];
  uint16_t *counts = calloc(options.buckets, sizeof *counts);
  uint32_t hashes[256];
  for (int read = 0; read < 800000 * SCALE; read++)
    sketch(genome + next_random() % genome_size, 140 + read % 23, hashes, counts);
  print_checksum(counts, options.buckets * sizeof *counts);
}
