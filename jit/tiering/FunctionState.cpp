#include "jit/tiering/FunctionState.h"

#include "jit/native/NativeTier.h"

using namespace llvm;

namespace hone::jit {

const passes::SiteLayout &Site::layout() const { return function->baseline.layout.sites[index]; }

uint64_t Site::passesSinceRestart() const {
  return recentPasses +
         std::max<int64_t>(0, period - std::max<int64_t>(0, loadRelaxed(*countdown)));
}

void FunctionState::attach(uint64_t *baselineWords) {
  const passes::ProfileLayout &layout = baseline.layout;
  words = baselineWords;
  for (auto [index, siteLayout] : enumerate(layout.sites)) {
    Site &site = sites.emplace_back();
    uint64_t *siteWords = words + index * layout.wordsPerSite;
    site.function = this;
    site.index = index;
    site.countdown = reinterpret_cast<int64_t *>(siteWords);
    site.code = index ? &site.continuation : symbol.slot;
    site.inputs.resize(siteLayout.inputCount);
  }
  probes.resize(layout.probeCount);
  std::fill_n(words + layout.firstProbe(), layout.probeCount, passes::unobserved);
  // The hook acquires this. The jump through the slot orders it too, but no sanitizer can see that.
  for (Site &site : sites)
    __atomic_store_n(site.countdown + 1, reinterpret_cast<int64_t>(&site), __ATOMIC_RELEASE);
}

uint64_t FunctionState::recentWork() const {
  uint64_t sum = nativeWork;
  for (const Site &site : sites)
    sum += site.passesSinceRestart() * site.layout().weight;
  return sum;
}

uint64_t FunctionState::totalWork() const {
  uint64_t sum = 0;
  for (const Site &site : sites)
    sum += site.totalPasses * site.layout().weight;
  return sum;
}

void FunctionState::restart(const Site &outer) {
  // Sites are in preorder, so those inside one follow it.
  for (Site &site : drop_begin(sites, outer.index)) {
    if (site.index > outer.index && site.layout().parent < outer.index)
      break;
    site.recentPasses = 0;
    site.period = 0;
    storeRelaxed(*site.countdown, 0);
    site.inputs.restart();
  }
  probes.restart();
  work = 0;
  workWhenPostponed = 0;
  nextProbeSample = 0;
}

void *FunctionState::fallback() const {
  return symbol.nativeTier ? symbol.nativeTier->fallback : baselineEntry;
}

ArrayRef<uint64_t> FunctionState::counters() const {
  return {words + baseline.layout.firstCounter(), baseline.layout.counterCount};
}

passes::FunctionProfile FunctionState::profile() const {
  passes::FunctionProfile profile;
  for (const uint64_t &counter : counters())
    profile.counters.push_back(loadRelaxed(counter));
  profile.probeSamples = probes.samples();
  for (const Site &site : sites)
    profile.inputSamples.push_back(site.inputs.samples());
  return profile;
}

} // namespace hone::jit
