/* A box blur whose radius is known only at run time, built on a multiversioned helper.

   Ahead of time, each pixel pays for an indirect call, two short loops and a division. hone binds
   the call for this CPU and inlines it, sees that the radius never changes, and vectorizes.

     hone run --report samples/blur.c -- RADIUS */
#include "scale.h"

#include <stdio.h>
#include <stdlib.h>

enum { width = 640, height = 480 };

__attribute__((target_clones("avx2", "sse4.2", "default"))) unsigned char average(unsigned sum,
                                                                                  unsigned count) {
  return (sum + count / 2) / count;
}

static void blur(const unsigned char *restrict in, unsigned char *restrict out, int radius) {
  int side = 2 * radius + 1;
  for (int y = radius; y < height - radius; y++)
    for (int x = radius; x < width - radius; x++) {
      unsigned sum = 0;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          sum += in[(y + dy) * width + x + dx];
      out[y * width + x] = average(sum, side * side);
    }
}

int main(int argc, char **argv) {
  long radius = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  if (radius < 0 || radius > 50) {
    fputs("blur: the radius must be from 0 to 50\n", stderr);
    return 1;
  }

  static unsigned char picture[width * height], blurred[width * height];
  for (unsigned i = 0; i < sizeof picture; i++)
    picture[i] = (unsigned char)(i * i / 7);

  unsigned checksum = 0;
  for (int frame = 0; frame < 600 * SCALE; frame++) {
    blur(picture, blurred, (int)radius);
    int pixel = frame * 499 % (width * height);
    checksum = checksum * 31 + blurred[pixel];
    picture[pixel] ^= blurred[pixel];
  }
  printf("radius %ld, checksum %08x\n", radius, checksum);
}
