// Checks fields and globals that steer a hot function, then change between calls one at a time.
#include <stdio.h>
struct settings {
  unsigned taps, divisor;
  unsigned char shift;
  _Bool negate;
};
unsigned stride = 2;
unsigned samples[64];
__attribute__((noinline)) unsigned filter(const struct settings *settings, unsigned at) {
  unsigned total = at;
  for (unsigned tap = 0; tap < settings->taps; tap++)
    total += samples[(at + tap * stride) % 64];
  if (settings->divisor)
    total /= settings->divisor;
  return (settings->negate ? -total : total) >> settings->shift;
}
static void phase(const struct settings *settings, unsigned calls) {
  unsigned total = 0;
  for (unsigned i = 0; i < calls; i++)
    total += filter(settings, i);
  printf("%u\n", total);
}
int main(void) {
  for (unsigned i = 0; i < 64; i++)
    samples[i] = i * i * 977;
  struct settings settings = {3, 7, 1, 0}, other = {2, 3, 0, 1};
  phase(&settings, 2000000);
  settings.taps = 0;
  phase(&settings, 100);
  settings.taps = 3;
  settings.divisor = 0;
  phase(&settings, 100);
  settings.divisor = 7;
  settings.shift = 4;
  phase(&settings, 100);
  settings.shift = 1;
  settings.negate = 1;
  phase(&settings, 100);
  settings.negate = 0;
  stride = 5;
  phase(&settings, 100);
  phase(&other, 2000000);
  return 0;
}
