#include "jit/tiering/Policy.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace hone::jit {
namespace {

// Work is in instructions of baseline code, of which a few million run in a millisecond.
constexpr uint64_t firstThreshold = 1'000'000, thresholdPerInstruction = 500;
constexpr uint64_t eagerThreshold = 100'000, stressThreshold = 200;
constexpr uint64_t heavyCall = 20'000;
/// An outer site is chosen only if the program comes back to it within this much work.
constexpr uint64_t longestWait = 8'000'000;
constexpr uint64_t fewestPasses = 3;

} // namespace

bool hasSpareCore() {
  static const bool hasSpare = hardware_concurrency().compute_thread_count() > 1;
  return hasSpare;
}

uint64_t hotThreshold(const FunctionState &function, Tiering tiering) {
  unsigned compiles = 0;
  for (const Site &site : function.sites) {
    if (site.isEager && !site.compileCount)
      return eagerThreshold;
    compiles = std::max<unsigned>(compiles, site.compileCount);
  }
  if (tiering == Tiering::Stress)
    return stressThreshold << compiles;
  const uint64_t threshold =
      firstThreshold + thresholdPerInstruction * function.baseline.layout.size;
  // With one core, the program stands still for as long as the compile takes.
  return (hasSpareCore() ? threshold : 8 * threshold) << (compiles ? compiles - 1 : 0);
}

int64_t patience(const Site &site, Tiering tiering) {
  return (tiering == Tiering::Stress ? 200 : int64_t(5'000'000)) << 3 * site.compileCount;
}

uint64_t workToSample(uint64_t workPerCall) {
  return std::min(fewestPasses * workPerCall, longestWait);
}

bool isHeavy(uint64_t workPerCall) { return workPerCall >= heavyCall; }

uint64_t workPerCall(const FunctionState &function) {
  const uint64_t calls = std::max<uint64_t>(1, function.sites.front().totalPasses);
  return std::max<uint64_t>(function.workPerCall, function.totalWork() / calls);
}

void addInnerWork(MutableArrayRef<SiteActivity> sites) {
  for (const SiteActivity &site : reverse(sites.drop_front()))
    sites[site.parent].work += site.work;
}

bool isOpen(const Site &site) {
  return site.layout().canEnter && site.compileCount < maximumCompiles &&
         (site.chain.empty() || site.isStale || site.chain.back()->record.code.log.guardsEntry);
}

Site *chooseSite(FunctionState &function) {
  SmallVector<SiteActivity> activity;
  for (const Site &site : function.sites) {
    const uint64_t passes = site.passesSinceRestart();
    activity.push_back({site.layout().parent, passes, passes * site.layout().weight, isOpen(site)});
  }
  addInnerWork(activity);
  for (auto [site, recent] : zip(function.sites, activity))
    if (recent.isOpen && recent.work && (site.isStale || (site.isEager && !site.compileCount)))
      return &site;
  // Native code has shown already that the program keeps coming back to it.
  if (SiteActivity &entry = activity.front(); function.symbol.nativeTier && entry.passes)
    entry.passes = std::max(entry.passes, fewestPasses);
  const std::optional<size_t> chosen = chooseSite(activity);
  return chosen ? &function.sites[*chosen] : nullptr;
}

std::optional<size_t> chooseSite(ArrayRef<SiteActivity> sites) {
  // Go inwards along the hottest path, to the first site that the program keeps coming back to.
  std::optional<size_t> innermost;
  for (std::optional<size_t> index = 0; index;) {
    if (const SiteActivity &site = sites[*index]; site.isOpen && site.work) {
      if (site.passes >= fewestPasses && site.work / site.passes <= longestWait)
        return index;
      // A call that is under way can't change its code, except at a loop.
      if (*index || site.passes > 1)
        innermost = index;
    }
    std::optional<size_t> hottest;
    for (size_t child : seq(*index + 1, sites.size()))
      if (sites[child].parent == *index && (!hottest || sites[child].work > sites[*hottest].work))
        hottest = child;
    index = hottest;
  }
  return innermost;
}

bool diedYoung(const Site &site) {
  /// A version has paid for itself once it has lasted this many times as long as its compile.
  constexpr double payback = 4;
  if (site.chain.empty() || site.chain.back()->isCached)
    return false;
  const Version &last = *site.chain.back();
  const std::chrono::duration<double> age = Clock::now() - last.installed;
  return age.count() < payback * last.record.compileSeconds;
}

void hideChangedInputs(const Site &site, std::vector<passes::Sample> &samples) {
  for (size_t column = 0; column < site.layout().inputCount; ++column) {
    const bool isSteady = all_of(
        concat<const passes::Sample>(samples, site.chain.back()->samples),
        [&](const passes::Sample &sample) { return sample[column] == samples.front()[column]; });
    if (!isSteady)
      for (passes::Sample &sample : samples)
        sample[column] = passes::unobserved;
  }
}

} // namespace hone::jit
