// Calibrates sensor readings with a polynomial. A lambda captures its degree and coefficients.
#include "workload.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace {

using Calibration = std::function<float(float)>;

auto makeCalibration(int degree, const float *coefficients, bool clamped) {
  return [=](float reading) {
    float value = coefficients[degree];
    for (int power = degree - 1; power >= 0; power--)
      value = value * reading + coefficients[power];
    return clamped ? std::clamp(value, -1000.0f, 1000.0f) : value;
  };
}

} // namespace

int main(int argc, char **argv) {
  const int degree = int(SETTING(1, 5)), count = 1500;
#ifdef FIXED
  const auto calibrate =
#else
  const Calibration calibrate =
#endif
      makeCalibration(degree, random_floats(degree + 1), SETTING(2, 1));
  const float *readings = random_floats(count + 100);
  std::vector<float> values(count);
  double total = 0;
  for (int sweep = 0; sweep < 160000 * SCALE; sweep++) {
    const float *first = readings + sweep % 100;
    std::transform(first, first + count, values.begin(), std::cref(calibrate));
    total += values[sweep % count];
  }
  printf("%.0f\n", total);
}
