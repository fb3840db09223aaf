// The latest samples from one place in a running program.
#pragma once

#include "passes/Profile.h"

#include <atomic>
#include <memory>

namespace hone::jit {

/// It takes no lock, so a signal handler can record. A race may mix two samples, which can cost
/// time and nothing else.
class SampleRing {
public:
  void resize(size_t wordsPerSample);

  void record(const uint64_t *sample);

  /// Makes later samples replace all the earlier ones, once there is a later one.
  void restart();

  std::vector<passes::Sample> samples() const;

private:
  static constexpr size_t capacity = 32;

  size_t width = 0;
  std::unique_ptr<uint64_t[]> words;
  std::atomic<uint64_t> count = 0, countBeforeRestart = 0;
};

/// For the words that compiled code shares with the JIT.
template <typename Word> Word loadRelaxed(const Word &word) {
  return __atomic_load_n(&word, __ATOMIC_RELAXED);
}
template <typename Word> void storeRelaxed(Word &word, std::type_identity_t<Word> value) {
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
}

} // namespace hone::jit
