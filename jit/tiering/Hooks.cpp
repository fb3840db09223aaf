#include "jit/tiering/Hooks.h"

#include "jit/CallsProgram.h"
#include "jit/tiering/Tiers.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace hone::jit {
namespace {

/// Samples thin out as a site's count grows, so that the latest few span most of its history.
constexpr uint64_t samplesPerDoubling = 12;

template <typename Number> Number addRelaxed(std::atomic<Number> &sum, Number amount) {
  return sum.fetch_add(amount, std::memory_order_relaxed) + amount;
}

void observe(Site &site, const uint64_t *frame) {
  FunctionState &function = *site.function;
  const uint64_t passes = site.period.load(std::memory_order_relaxed) + 1;
  const uint64_t total = addRelaxed(site.totalPasses, passes);
  const uint64_t typical = addRelaxed(site.recentPasses, passes) / samplesPerDoubling;
  // A fixed period would see only one of the values that a program takes in turn.
  const uint64_t noise = total * 0x9e3779b97f4a7c15 >> 40;
  const auto period = int64_t(typical / 2 + noise % (typical + 1));
  site.period.store(period, std::memory_order_relaxed);
  storeRelaxed(*site.countdown, period);
  site.inputs.record(frame);

  const uint64_t work = addRelaxed(function.work, passes * site.layout().weight);
  if (work >= function.nextProbeSample.load(std::memory_order_relaxed)) {
    const passes::ProfileLayout &layout = function.baseline.layout;
    function.nextProbeSample.store(work + work / samplesPerDoubling + layout.probeCount,
                                   std::memory_order_relaxed);
    function.probes.record(function.words + layout.firstProbe());
  }
  if (work >= function.threshold.load(std::memory_order_relaxed) &&
      !function.isQueued.exchange(true))
    function.tiers.onHot(function);
}

// The continuation may throw, or be left by `longjmp`, so nothing here has a destructor.
__attribute__((no_sanitize("thread"))) CALLS_PROGRAM int sample(uint64_t *siteWords,
                                                                uint64_t *frame) {
  Site &site = *reinterpret_cast<Site *>(__atomic_load_n(&siteWords[1], __ATOMIC_ACQUIRE));
  if (void *continuation = loadRelaxed(site.continuation)) {
    site.period.store(0, std::memory_order_relaxed);
    storeRelaxed(*site.countdown, 0);
    if (const int exit = reinterpret_cast<int (*)(uint64_t *)>(continuation)(frame))
      return exit;
  }
  if (site.index == 0) {
    // Baseline code keeps frame records: the caller's record, then the return address.
    const auto *record = *static_cast<const uintptr_t *const *>(__builtin_frame_address(0));
    site.function->lastCaller.store(record[1], std::memory_order_relaxed);
  }
  observe(site, frame);
  return 0;
}

void miss(uint64_t *words, int64_t cost) {
  const int64_t before = __atomic_fetch_sub(&words[passes::Patience], cost, __ATOMIC_ACQ_REL);
  if (before > 0 && before <= cost) {
    Version &version = *reinterpret_cast<Version *>(words[passes::VersionOwner]);
    version.site.function->tiers.onStale(version);
  }
}

void count(uint64_t *word) { storeRelaxed(*word, loadRelaxed(*word) + 1); }

int decline(uint64_t *) { return 0; }

} // namespace

void *findHook(StringRef name) {
  return StringSwitch<void *>(name)
      .Case(passes::sampleHook, reinterpret_cast<void *>(sample))
      .Case(passes::missHook, reinterpret_cast<void *>(miss))
      .Case(passes::countHook, reinterpret_cast<void *>(count))
      .Default(nullptr);
}

void *declineLoop() { return reinterpret_cast<void *>(decline); }

} // namespace hone::jit
