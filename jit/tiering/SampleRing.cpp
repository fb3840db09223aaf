#include "jit/tiering/SampleRing.h"

namespace hone::jit {

void SampleRing::resize(size_t wordsPerSample) {
  width = wordsPerSample;
  if (width)
    words = std::make_unique_for_overwrite<uint64_t[]>(capacity * width);
}

void SampleRing::record(const uint64_t *sample) {
  const uint64_t index = count.load(std::memory_order_relaxed);
  for (size_t column = 0; column < width; ++column)
    storeRelaxed(words[index % capacity * width + column], loadRelaxed(sample[column]));
  count.store(index + 1, std::memory_order_release);
}

void SampleRing::restart() {
  if (const uint64_t earlier = count.exchange(0))
    countBeforeRestart = earlier;
}

std::vector<passes::Sample> SampleRing::samples() const {
  const uint64_t recent = count;
  std::vector<passes::Sample> samples(
      std::min(capacity, recent ? recent : countBeforeRestart.load()));
  for (size_t row = 0; row < samples.size(); ++row)
    for (size_t column = 0; column < width; ++column)
      samples[row].push_back(loadRelaxed(words[row * width + column]));
  return samples;
}

} // namespace hone::jit
