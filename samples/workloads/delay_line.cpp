// An echo effect on a ring buffer, whose capacity and taps are members set by the constructor.
#include "workload.h"

#include <vector>

namespace {

class Echo {
public:
  Echo(size_t capacity, unsigned taps, size_t spacing, int decay)
      : capacity(capacity), spacing(spacing), taps(taps), decay(decay), history(capacity) {}

  int process(int sample) {
    int echo = 0;
    for (unsigned tap = 1; tap <= taps; tap++)
      echo += history[(position + tap * spacing) % capacity];
    sample += echo / decay;
    history[position % capacity] = sample;
    position++;
    return sample;
  }

private:
  size_t capacity, spacing, position = 0;
  unsigned taps;
  int decay;
  std::vector<int> history;
};

} // namespace

int main(int argc, char **argv) {
  Echo echo(SETTING(1, 4410), SETTING(2, 3), SETTING(3, 1013), int(SETTING(4, 5)));
  const int block = 480;
  const uint8_t *input = random_bytes(block + 256);
  std::vector<int> output(block);
  long total = 0;
  for (int round = 0; round < 200000 * SCALE; round++) {
    for (int i = 0; i < block; i++)
      output[i] = echo.process(input[i + round % 256] - 128);
    total += output[round % block];
  }
  printf("%ld\n", total);
}
