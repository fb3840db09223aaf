// A LADSPA plugin: a linear-phase low-pass filter. Its length is a control, so it is known only
// once a host has set it.
//
//   hone cc -shared -fPIC low_pass.c -o low_pass.so -lm
//   applyplugin in.wav out.wav ./low_pass.so low_pass 2000 127

#include <ladspa.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum Port { Cutoff, Taps, Input, Output, PortCount };
enum { MostTaps = 127, BlockSize = 1024 };

typedef struct {
  LADSPA_Data *ports[PortCount];
  float rate, cutoff;
  int taps;
  float weights[MostTaps];
  /// The end of the last block, and then the current one.
  float samples[MostTaps + BlockSize];
} Filter;

/// A sinc under a Hann window, with a gain of 1 at 0 Hz.
static void design(Filter *filter) {
  double sum = 0;
  for (int tap = 0; tap < filter->taps; ++tap) {
    const double phase =
        (tap - (filter->taps - 1) / 2.0) * 2 * M_PI * filter->cutoff / filter->rate;
    const double window = 1 - cos(2 * M_PI * (tap + 1) / (filter->taps + 1));
    filter->weights[tap] = (float)(window * (phase == 0 ? 1 : sin(phase) / phase));
    sum += filter->weights[tap];
  }
  for (int tap = 0; tap < filter->taps; ++tap)
    filter->weights[tap] = (float)(filter->weights[tap] / sum);
}

static void convolve(const float *samples, const float *weights, int taps, float *restrict output,
                     size_t count) {
  for (size_t index = 0; index < count; ++index) {
    float sum = 0;
    for (int tap = 0; tap < taps; ++tap)
      sum += weights[tap] * samples[index + tap];
    output[index] = sum;
  }
}

static void run(LADSPA_Handle handle, unsigned long count) {
  Filter *filter = handle;
  const int taps = (int)fminf(fmaxf(*filter->ports[Taps], 1), MostTaps);
  if (taps != filter->taps || *filter->ports[Cutoff] != filter->cutoff) {
    filter->taps = taps;
    filter->cutoff = *filter->ports[Cutoff];
    design(filter);
  }
  for (size_t done = 0; done < count; done += BlockSize) {
    const size_t size = count - done < BlockSize ? count - done : BlockSize;
    memcpy(filter->samples + MostTaps, filter->ports[Input] + done, size * sizeof(float));
    convolve(filter->samples + MostTaps + 1 - taps, filter->weights, taps,
             filter->ports[Output] + done, size);
    memmove(filter->samples, filter->samples + size, MostTaps * sizeof(float));
  }
}

static LADSPA_Handle instantiate(const LADSPA_Descriptor *descriptor, unsigned long rate) {
  (void)descriptor;
  Filter *filter = calloc(1, sizeof *filter);
  if (filter)
    filter->rate = (float)rate;
  return filter;
}

static void connect(LADSPA_Handle handle, unsigned long port, LADSPA_Data *data) {
  ((Filter *)handle)->ports[port] = data;
}

static void activate(LADSPA_Handle handle) {
  Filter *filter = handle;
  memset(filter->samples, 0, sizeof filter->samples);
}

enum { Bounded = LADSPA_HINT_BOUNDED_BELOW | LADSPA_HINT_BOUNDED_ABOVE };

static const LADSPA_Descriptor descriptor = {
    // Numbers up to 1000 are set aside for development.
    .UniqueID = 1,
    .Label = "low_pass",
    .Properties = LADSPA_PROPERTY_HARD_RT_CAPABLE,
    .Name = "Low-pass filter",
    .Maker = "The hone authors",
    .Copyright = "None",
    .PortCount = PortCount,
    .PortDescriptors = (const LADSPA_PortDescriptor[]){LADSPA_PORT_INPUT | LADSPA_PORT_CONTROL,
                                                       LADSPA_PORT_INPUT | LADSPA_PORT_CONTROL,
                                                       LADSPA_PORT_INPUT | LADSPA_PORT_AUDIO,
                                                       LADSPA_PORT_OUTPUT | LADSPA_PORT_AUDIO},
    .PortNames = (const char *const[]){"Cutoff (Hz)", "Taps", "Input", "Output"},
    .PortRangeHints = (const LADSPA_PortRangeHint[]){{Bounded | LADSPA_HINT_SAMPLE_RATE, 0, 0.5F},
                                                     {Bounded | LADSPA_HINT_INTEGER, 1, MostTaps},
                                                     {0, 0, 0},
                                                     {0, 0, 0}},
    .instantiate = instantiate,
    .connect_port = connect,
    .activate = activate,
    .run = run,
    .cleanup = free,
};

__attribute__((visibility("default"))) const LADSPA_Descriptor *
ladspa_descriptor(unsigned long index) {
  return index == 0 ? &descriptor : NULL;
}
