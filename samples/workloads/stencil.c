/* A 3-D stencil that is entered once and never returns until the end: only its loops get hot. */
#include "workload.h"

static void relax(uint32_t *restrict a, uint32_t *restrict b, int n, int radius, int steps) {
  for (int step = 0; step < steps; step++) {
    for (int z = radius; z < n - radius; z++)
      for (int y = radius; y < n - radius; y++)
        for (int x = radius; x < n - radius; x++) {
          int at = (z * n + y) * n + x;
          uint32_t sum = a[at];
          for (int r = 1; r <= radius; r++)
            sum += a[at - r] + a[at + r] + a[at - r * n] + a[at + r * n] + a[at - r * n * n] +
                   a[at + r * n * n];
          b[at] = sum / (6 * radius + 1) + step;
        }
    memcpy(a, b, sizeof *a * n * n * n);
  }
}

int main(int argc, char **argv) {
  int n = SETTING(1, 36), radius = SETTING(2, 2);
  size_t size = sizeof(uint32_t) * n * n * n;
  uint32_t *a = (uint32_t *)random_bytes(size), *b = (uint32_t *)random_bytes(size);
  relax(a, b, n, radius, 8000 * SCALE);
  print_checksum(a, size);
}
