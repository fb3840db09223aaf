// A network's pooling layer: the shape is in the object, and tensors are vectors of bytes.
#include "workload.h"

#include <algorithm>
#include <vector>

namespace {

using Tensor = std::vector<uint8_t>;

struct MaxPool {
  int side, channels, kernel, stride;

  int outputSide() const { return (side - kernel) / stride + 1; }

  void forward(const Tensor &input, Tensor &output) const {
    for (int y = 0; y < outputSide(); y++)
      for (int x = 0; x < outputSide(); x++)
        for (int channel = 0; channel < channels; channel++) {
          uint8_t best = 0;
          for (int dy = 0; dy < kernel; dy++)
            for (int dx = 0; dx < kernel; dx++)
              best = std::max(
                  best, input[((y * stride + dy) * side + x * stride + dx) * channels + channel]);
          output[(y * outputSide() + x) * channels + channel] = best;
        }
  }
};

} // namespace

int main(int argc, char **argv) {
  const MaxPool layer{int(SETTING(1, 57)), int(SETTING(2, 6)), int(SETTING(3, 3)),
                      int(SETTING(4, 2))};
  Tensor input(layer.side * layer.side * layer.channels);
  Tensor output(layer.outputSide() * layer.outputSide() * layer.channels);
  for (uint8_t &value : input)
    value = uint8_t(next_random());
  long total = 0;
  for (size_t image = 0; image < 12000 * SCALE; image++) {
    input[image * 31 % input.size()] ^= 0x55;
    layer.forward(input, output);
    total += output[image * 7 % output.size()];
  }
  printf("%ld\n", total);
}
