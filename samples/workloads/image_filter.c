/* A video filter whose window, channel count and divisor come from its configuration. */
#include "workload.h"

static void filter(const uint8_t *restrict in, uint8_t *restrict out,
                   const uint8_t *restrict weights, int width, int height, int channels, int window,
                   unsigned divisor) {
  for (int y = 0; y + window <= height; y++)
    for (int x = 0; x < (width - window + 1) * channels; x++) {
      unsigned sum = 0;
      for (int dy = 0; dy < window; dy++)
        for (int dx = 0; dx < window; dx++)
          sum += weights[dy * window + dx] * in[((y + dy) * width + dx) * channels + x];
      out[y * width * channels + x] = (uint8_t)(sum / divisor);
    }
}

int main(int argc, char **argv) {
  int window = SETTING(1, 3), channels = SETTING(2, 3), width = SETTING(3, 640),
      height = SETTING(4, 360);
  unsigned divisor = SETTING(5, 1155);
  size_t size = (size_t)width * height * channels;
  uint8_t *in = random_bytes(size), *out = calloc(size, 1),
          *weights = random_bytes(window * window);
  for (int frame = 0; frame < 300 * SCALE; frame++) {
    filter(in, out, weights, width, height, channels, window, divisor);
    in[frame] += out[frame + 1];
  }
  print_checksum(out, size);
}
