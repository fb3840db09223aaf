/* An audio plugin: its settings sit in an instance struct, and the host calls it block by block. */
#include "workload.h"

typedef struct {
  int taps, channels;
  const float *coefficients;
} Fir;

static void process(const Fir *fir, const float *restrict in, float *restrict out, int frames) {
  for (int i = 0; i < frames * fir->channels; i++) {
    float sum = 0;
    for (int t = 0; t < fir->taps; t++)
      sum += fir->coefficients[t] * in[i + t * fir->channels];
    out[i] = sum;
  }
}

int main(int argc, char **argv) {
  Fir fir = {SETTING(1, 12), SETTING(2, 2), NULL};
  int frames = SETTING(3, 256), blocks = 64;
  fir.coefficients = random_floats(fir.taps);
  float *in = random_floats((blocks * frames + fir.taps) * fir.channels),
        *out = random_floats(frames * fir.channels);
  double total = 0;
  for (int block = 0; block < 500000 * SCALE; block++) {
    process(&fir, in + block % blocks * frames * fir.channels, out, frames);
    total += out[block % frames];
  }
  printf("%.0f\n", total);
}
