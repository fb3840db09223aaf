#include "jit/tiering/Summaries.h"

#include "jit/tiering/Policy.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hone::jit {
namespace {

/// Runs with ever new settings mustn't make a chain ever longer.
constexpr size_t longestCachedChain = 4;

bool isWide(const Version *version) { return version->record.code.log.usesWideValue; }

/// A loop's exact count would give away the value that it ran to.
uint64_t blur(uint64_t count) {
  constexpr int keptBits = 3;
  const int dropped = std::max(0, bit_width(count) - keptBits);
  return count >> dropped << dropped;
}

std::string explainBaseline(const FunctionState &function) {
  if (!function.failure.empty())
    return function.failure;
  if (!function.words)
    return "tiering is off for it";
  return function.isQueued ? "it is hot, and waits for its turn" : "it has not run for long enough";
}

} // namespace

VersionReport summarizeForReport(const Version &version) {
  const passes::SpecializationLog &log = version.record.code.log;
  VersionReport report;
  report.loop = version.site.index;
  for (auto [index, assumptions] : enumerate(log.variants)) {
    VariantReport &variant = report.variants.emplace_back();
    for (const auto &[name, value] : assumptions)
      variant.assumptions.push_back({name, value});
    variant.hits = loadRelaxed(version.words[passes::FirstHits + index]);
  }
  report.misses = loadRelaxed(version.words[passes::Misses]);
  report.work = loadRelaxed(version.words[passes::Work]);
  report.code = {version.entry, version.record.code.ir, version.record.code.place};
  for (const std::string &name : version.record.code.inlined)
    report.inlined.push_back(sourceName(name).str());
  report.remarks = log.remarks;
  report.compileSeconds = version.record.compileSeconds;
  report.cached = version.isCached;
  return report;
}

FunctionReport summarizeForReport(const FunctionState &function) {
  FunctionReport report;
  report.tier = Tier::Baseline;
  report.work = function.nativeWork + (function.words ? function.totalWork() : 0);
  report.baselineSeconds = function.baselineSeconds;
  report.failure = function.failure;
  report.baseline = {function.baselineEntry, function.baseline.ir, function.baseline.place};
  if (function.versions.empty())
    report.whyBaseline = explainBaseline(function);
  for (const Version &version : function.versions) {
    report.versions.push_back(summarizeForReport(version));
    report.tier = std::max(
        report.tier, report.versions.back().variants.empty() ? Tier::Optimized : Tier::Specialized);
  }
  return report;
}

void addLoop(FunctionReport &function, unsigned loop, FunctionReport part) {
  for (VersionReport &version : part.versions) {
    // Its own loops are that one and then those inside it, in the same order.
    version.loop = loop + std::max(version.loop, 1U) - 1;
    function.versions.push_back(std::move(version));
  }
  function.tier = std::max(function.tier, part.tier);
  function.work += part.work;
  function.baselineSeconds += part.baselineSeconds;
  if (function.whyBaseline.empty())
    function.whyBaseline = part.whyBaseline;
  if (function.failure.empty())
    function.failure = part.failure;
}

void sortHottestFirst(std::vector<FunctionReport> &functions) {
  sort(functions, [](const FunctionReport &left, const FunctionReport &right) {
    return std::pair(right.totalWork(), StringRef(left.name)) <
           std::pair(left.totalWork(), StringRef(right.name));
  });
}

StringMap<FunctionRecord> summarizeForCache(const std::deque<FunctionState> &functions) {
  // These have to run in baseline code again, to be observed for the sites that inline them.
  StringSet<> observedAgain;
  for (const FunctionState &function : functions)
    for (const Version &version : function.versions)
      if (isWide(&version))
        observedAgain.insert_range(version.record.code.inlined);

  StringMap<FunctionRecord> records;
  for (const FunctionState &function : functions) {
    if (function.symbol.state != &function)
      continue;
    FunctionRecord &record = records[function.symbol.name];
    record.baseline = function.baseline;
    if (function.words) {
      for (const uint64_t &counter : function.counters())
        record.counters.push_back(blur(loadRelaxed(counter)));
      record.workPerCall = blur(workPerCall(function));
    }
    if (observedAgain.contains(function.symbol.name))
      continue;
    for (const Site &site : function.sites) {
      if (site.chain.empty() ? site.isEager : any_of(site.chain, isWide))
        record.eagerSites.push_back(site.index);
      else
        for (const Version *version : ArrayRef(site.chain).take_back(longestCachedChain))
          record.versions.push_back(version->record);
    }
  }
  return records;
}

std::optional<Observations> recall(const FunctionRecord &record) {
  const passes::ProfileLayout &layout = record.baseline.layout;
  if (layout.sites.empty())
    return std::nullopt;
  Observations observations;
  observations.profile.counters = record.counters;
  observations.profile.inputSamples.resize(layout.sites.size());
  observations.size = layout.size;
  observations.isBetterCalled = isHeavy(record.workPerCall);
  return observations;
}

} // namespace hone::jit
