#include "jit/tiering/HotList.h"

#include "jit/tiering/Policy.h"
#include "jit/tiering/Tiers.h"
#include "passes/InlineByFrequency.h"

#include "llvm/ADT/MapVector.h"

#include <cmath>

using namespace llvm;

namespace hone::jit {
namespace {

/// Long enough to span the phases of a request or a frame.
constexpr std::chrono::duration<double> halfLife = std::chrono::milliseconds(200);
/// Less recent work than this wouldn't pay for even the smallest compile.
constexpr double coolHeat = 50'000;
/// A compile's fixed cost, in instructions.
constexpr double compileOverhead = 1000;
constexpr unsigned longestClimb = 12;

bool wouldBeInlined(const FunctionState &function) {
  return function.baseline.layout.size <= passes::smallCalleeSize &&
         !isHeavy(workPerCall(function));
}

/// The caller is a sample, so over time each gets its share.
FunctionState &findRoot(FunctionState &function) {
  FunctionState *root = &function;
  for (unsigned steps = 0; steps < longestClimb && wouldBeInlined(*root); ++steps) {
    FunctionState *caller = root->tiers.lastBaselineCaller(*root);
    if (!caller || !chooseSite(*caller))
      break;
    root = caller;
  }
  return *root;
}

} // namespace

void HotList::add(FunctionState &function) {
  entries.push_back({&function, function.workWhenPostponed});
}

void HotList::removeIf(function_ref<bool(const FunctionState &)> shouldRemove) {
  erase_if(entries, [&](const Entry &entry) {
    if (!shouldRemove(*entry.function))
      return false;
    entry.function->isQueued = false;
    return true;
  });
}

void HotList::update() {
  const Clock::time_point now = Clock::now();
  const double decay = std::exp2(-((now - std::exchange(lastUpdate, now)) / halfLife));
  erase_if(entries, [&](Entry &entry) {
    FunctionState &function = *entry.function;
    const uint64_t work = function.recentWork();
    const uint64_t added = work - std::min(work, std::exchange(entry.lastWork, work));
    entry.heat = entry.heat * decay + double(added);
    // If other callers keep it hot, it will be back.
    if (function.wasInlined.exchange(false))
      entry.heat = 0;
    if (entry.heat >= coolHeat ||
        any_of(function.sites, [](const Site &site) { return site.isStale.load(); }))
      return false;
    function.tiers.postpone(function);
    return true;
  });
}

FunctionState *HotList::takeHottest() {
  update();
  SmallMapVector<FunctionState *, double, 16> scores;
  for (const Entry &entry : entries) {
    FunctionState &root = findRoot(*entry.function);
    scores[&root] += entry.heat / (compileOverhead + root.baseline.layout.size);
  }
  if (scores.empty())
    return nullptr;
  FunctionState *hottest = max_element(scores, less_second())->first;
  const bool wasListed =
      std::erase_if(entries, [&](const Entry &entry) { return entry.function == hottest; });
  // If a hook is queuing it just now, it is about to be listed.
  return wasListed || !hottest->isQueued.exchange(true) ? hottest : nullptr;
}

} // namespace hone::jit
