// The API from many threads at once. Its point is to run under ThreadSanitizer.
#include "Checks.h"

#include <atomic>
#include <thread>

/// Its `scale` returns `version` times the sum of the weights.
static hone::Inputs versionOf(int version) {
  return sourceOf(R"(
    int scale(const int *weights, int count) {
      int sum = 0;
      for (int i = 0; i < count; i++) sum += weights[i];
      return sum * )" +
                  std::to_string(version) + "; }");
}

TEST_CASE("16 threads call, specialize and reload together") {
  constexpr int threadCount = 16, rounds = 6;
  static constexpr int weights[] = {1, 1, 1, 1};
  for (const char *threadLimit : {"1", "3"}) {
    hone::Runtime runtime(hone::Options().set("threads", threadLimit));
    hone::Module module = runtime.load(versionOf(1));
    std::atomic<int> wrongResults = 0;

    auto work = [&](int thread) {
      const auto scale = module.function<int(const int *, int)>("scale");
      for (int round = 0; round < rounds; ++round) {
        const int count = 1 + (thread + round) % 4;
        const auto fixed = scale.specializeInBackground(hone::frozen(weights, 4), count);
        if (thread % rounds == round)
          module.reload(versionOf(1 + thread));
        if (round % 2)
          fixed.wait();
        for (int call = 0; call < 20000; ++call)
          for (const int result : {scale(weights, count), fixed(weights, count)})
            if (result % count || result < count || result > count * threadCount)
              ++wrongResults;
        module.statistics();
      }
    };
    std::vector<std::jthread> threads;
    threads.reserve(threadCount);
    for (int thread = 0; thread < threadCount; ++thread)
      threads.emplace_back(work, thread);
    threads.clear();

    CHECK(wrongResults == 0);
    CHECK(module.statistics().reloads == threadCount);
    CHECK(module.statistics().specializations == 0);
    module.reload(versionOf(100));
    CHECK(module.function<int(const int *, int)>("scale")(weights, 2) == 200);
  }
}
