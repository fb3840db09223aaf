#include "jit/native/Survey.h"

#include "jit/tiering/Policy.h"

#include <cmath>

using namespace llvm;
using namespace std::chrono_literals;

namespace hone::jit {
namespace {

// Work is in instructions of native code, of which several million run in a millisecond.
/// Enough for a few trips through any loop that is worth entering.
constexpr uint64_t workPerCount = 24'000'000;
/// A site is hot once it has run for about a tenth as long as its compile would take.
constexpr double hotWork = 3'000'000, hotWorkPerInstruction = 20'000;
/// With one core, a compile takes its time from the program.
constexpr double oneCoreFactor = 50;
constexpr std::chrono::duration<double> halfLife = 2s;
constexpr Clock::duration shortestWait = 1ms, longestCount = 250ms, longestRest = 500ms;
/// Counting slows the program, so it gets rarer as the program gets older.
constexpr int agePerRest = 8;

} // namespace

Clock::duration Survey::wait() const {
  const Clock::time_point now = Clock::now();
  const Clock::duration rest = std::clamp((now - began) / agePerRest, shortestWait, longestRest);
  return isCounting ? std::clamp((now - countBegan) / 2, shortestWait, rest) : rest;
}

std::vector<Survey::Finding> Survey::step(StatusOf statusOf) {
  const Clock::time_point now = Clock::now();
  if (!isCounting) {
    image.setCounting(isCounting = true);
    countBegan = now;
    return {};
  }
  const std::vector<uint32_t> counts = image.counts();
  uint64_t total = 0;
  for (auto [count, site] : zip(counts, image.sites))
    total += uint64_t(count) * site.weight;
  if (total < workPerCount && now - countBegan < longestCount && countBegan != began)
    return {};
  // A program that did so little wasn't slowed, and may be about to start a new phase.
  if (total < workPerCount)
    image.setCounting(true);
  else
    image.setCounting(isCounting = false);

  const std::chrono::duration<double> period = now - std::exchange(lastFindings, now);
  const double scale = period / (now - std::exchange(countBegan, now));
  for (double &recent : heat)
    recent *= std::exp2(-period / halfLife);
  auto cost = [&](const Finding &finding) {
    return hotWork + hotWorkPerInstruction * image.sites[finding.site].size;
  };
  std::vector<Finding> findings = choose(counts, statusOf);
  for (Finding &finding : findings) {
    finding.work = uint64_t(double(finding.work) * scale);
    heat[finding.site] += double(finding.work);
    finding.isHot = heat[finding.site] >= cost(finding) * (hasSpareCore() ? 1 : oneCoreFactor);
  }
  sort(findings, [&](const Finding &left, const Finding &right) {
    return double(left.work) / cost(left) > double(right.work) / cost(right);
  });
  return findings;
}

std::vector<Survey::Finding> Survey::choose(ArrayRef<uint32_t> counts, StatusOf statusOf) const {
  std::vector<Finding> findings;
  for (const Image::Definition &function : image.definitions) {
    if (none_of(counts.slice(function.firstSite, function.siteCount), identity()))
      continue;
    SmallVector<SiteActivity> activity;
    for (size_t index : seq(function.firstSite, function.firstSite + function.siteCount)) {
      const Image::Site &site = image.sites[index];
      activity.push_back({site.parent, counts[index], uint64_t(counts[index]) * site.weight,
                          statusOf(index) != Status::Closed});
    }
    // One call in so short a time is a sign of others.
    activity.front().passes += activity.front().passes == 1;
    addInnerWork(activity);
    if (std::optional<size_t> site = chooseSite(activity)) {
      // A site's count stops while it is profiled, which makes those inside it look better.
      for (size_t outer = *site; outer;)
        if (outer = activity[outer].parent; statusOf(function.firstSite + outer) == Status::Queued)
          site = outer;
      const SiteActivity &chosen = activity[*site];
      findings.push_back({function.firstSite + *site, chosen.work,
                          chosen.work / std::max<uint64_t>(1, chosen.passes), false});
    }
  }
  return findings;
}

} // namespace hone::jit
