// Measures what embedding costs and gains. Nothing here uses the cache.
//
//   api-benchmark [start] [call] [frozen] [memory]     by default, all
#include "query.hpp"

#include <hone/hone.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <unistd.h>

extern "C" unsigned step(unsigned state);

namespace {

using Step = decltype(step);
constexpr int repeats = 21;

template <typename Work> double secondsFor(const Work &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

/// The median times of two pieces of work, which take turns so that noise falls on both.
template <typename Left, typename Right>
std::pair<double, double> race(const Left &left, const Right &right) {
  std::vector<double> lefts(repeats), rights(repeats);
  for (int index = 0; index < repeats; ++index) {
    lefts[index] = secondsFor(left);
    rights[index] = secondsFor(right);
  }
  return {median(lefts), median(rights)};
}

void expect(bool condition) {
  if (!condition)
    throw std::runtime_error("a result is wrong");
}

hone::Runtime createRuntime() { return hone::Runtime(hone::Options().set("no-cache")); }

/// Each instance has its own call instruction. One that has had two targets is slower on the
/// second.
template <bool isNative = false>
[[gnu::noinline]] void callRepeatedly(Step *function, unsigned count) {
  Step *volatile opaque = function;
  unsigned state = 0;
  for (unsigned index = 0; index < count; ++index)
    state = opaque(state);
  expect(state == count);
}

void measureStart() {
  std::vector<double> samples(repeats);
  for (double &sample : samples)
    sample = secondsFor(
        [] { expect(createRuntime().load(SMALL_BITCODE).function<Step>("step")(1) == 2); });
  std::printf("start: create, load, call and unload in %.2f ms; the process's first in %.2f ms\n",
              median(samples) * 1e3, samples.front() * 1e3);
}

void measureCall() {
  constexpr unsigned count = 20'000'000;
  hone::Runtime runtime = createRuntime();
  hone::Module module = runtime.load(SMALL_BITCODE);
  Step *function = module.function<Step>("step").get();
  for (const char *when : {"settled", "settled after a reload"}) {
    callRepeatedly(function, count);
    runtime.wait();
    const auto [native, loaded] =
        race([] { callRepeatedly<true>(step, count); }, [&] { callRepeatedly(function, count); });
    std::printf("call: %.2f ns %s, %.2f ns native\n", loaded / count * 1e9, when,
                native / count * 1e9);
    module.reload(SMALL_BITCODE);
  }
}

void measureFrozenPlan() {
  const std::vector<row> rows = generateRows(100'000);
  const std::vector<expression> plan = planQuery();
  const size_t matches = count_matches(plan.data(), rows.data(), rows.size());
  auto scanWith = [&](auto *function) {
    return [&, function] { expect(function(plan.data(), rows.data(), rows.size()) == matches); };
  };

  const hone::Module module = createRuntime().load(FILTER_SOURCE);
  const auto generic = module.function<decltype(count_matches)>("count_matches");
  const auto query =
      generic.specializeInBackground(hone::frozen(plan.data(), plan.size()), hone::any, hone::any);
  const double compiling = secondsFor([&] { query.wait(); });
  const auto [native, specialized] = race(scanWith(count_matches), scanWith(query.get()));
  std::printf("frozen: %.2f ns a row, %.2f ns native, so %.1fx; compiled in %.1f ms\n",
              specialized / rows.size() * 1e9, native / rows.size() * 1e9, native / specialized,
              compiling * 1e3);
}

double residentMebibytes() {
  double total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * getpagesize() / (1 << 20);
}

/// Every other cycle unloads without waiting, so with its compile in flight.
void measureMemory() {
  hone::Runtime runtime = createRuntime();
  uint64_t optimized = 0;
  for (int cycle = 1; cycle <= 10'000; ++cycle) {
    const hone::Module module = runtime.load(SMALL_BITCODE);
    callRepeatedly(module.function<Step>("step").get(), 200'000);
    if (cycle % 2 == 0)
      runtime.wait();
    optimized += module.statistics().optimized_functions;
    if (cycle == 100 || cycle % 2'500 == 0)
      std::printf("memory: %.1f MiB resident after %d cycles, %ju of them optimized\n",
                  residentMebibytes(), cycle, uintmax_t(optimized));
  }
}

} // namespace

int main(int argc, char **argv) try {
  using Measurement = std::pair<std::string_view, void (*)()>;
  const Measurement measurements[] = {{"start", measureStart},
                                      {"call", measureCall},
                                      {"frozen", measureFrozenPlan},
                                      {"memory", measureMemory}};
  const std::vector<std::string_view> chosen(argv + 1, argv + argc);
  for (std::string_view name : chosen)
    if (!std::ranges::count(measurements, name, &Measurement::first))
      throw std::runtime_error("usage: api-benchmark [start] [call] [frozen] [memory]");
  for (const auto &[name, measure] : measurements)
    if (chosen.empty() || std::ranges::count(chosen, name))
      measure();
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
