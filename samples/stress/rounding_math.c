/* A vector loop to build with -frounding-math, which keeps it scalar ahead of time. Most of the run
   rounds to nearest, and the end shows that other modes are still followed. */
#include "../workloads/workload.h"

#include <fenv.h>

enum { size = 1024 };

__attribute__((noinline)) static void blend(const float *restrict in, float *restrict out,
                                            float gain) {
  for (int i = 0; i < size; i++) {
    /* Separate statements, so that no build may fuse a multiply and an add. */
    float scaled = in[i] * gain, kept = out[i] * 0.9f;
    out[i] = scaled + kept;
  }
}

int main(int argc, char **argv) {
  float *in = random_floats(size), *out = random_floats(size), gain = 1.0f / (float)SETTING(1, 3);
  for (int i = 0; i < size; i++)
    in[i] += 4.5f;
  for (int round = 0; round < 2000000 * SCALE; round++)
    blend(in, out, gain);
  print_checksum(out, size * sizeof *out);

  const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (int mode = 0; mode < 4; mode++) {
    fesetround(modes[mode]);
    for (int round = 0; round < 100; round++)
      blend(in, out, gain);
    print_checksum(out, size * sizeof *out);
  }
}
