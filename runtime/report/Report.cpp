#include "runtime/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace hone::runtime {

FunctionTotals::FunctionTotals(const jit::FunctionReport &function)
    : compileSeconds(function.baselineSeconds) {
  for (const jit::VersionReport &version : function.versions) {
    compileSeconds += version.compileSeconds;
    misses += version.misses;
    for (const jit::VariantReport &variant : version.variants)
      hits += variant.hits;
  }
}

hone_statistics Report::statistics() const {
  hone_statistics sums = {};
  sums.units = frontend.units;
  sums.cached_units = frontend.cachedUnits;
  sums.frontend_seconds = frontend.seconds;
  sums.specializations = library.specializations;
  sums.reloads = library.reloads;
  sums.functions = library.functions.size();
  for (const jit::FunctionReport &function : library.functions) {
    sums.compiled_functions += function.tier >= jit::Tier::Baseline;
    sums.optimized_functions += function.tier >= jit::Tier::Optimized;
    sums.specialized_functions += function.tier >= jit::Tier::Specialized;
    const FunctionTotals totals(function);
    sums.guard_hits += totals.hits;
    sums.guard_misses += totals.misses;
    sums.compile_seconds += totals.compileSeconds;
  }
  return sums;
}

std::string Report::listInliners(const jit::FunctionReport &function) const {
  SmallVector<std::string> names;
  for (const jit::FunctionReport &caller : library.functions)
    if (any_of(caller.versions, [&](const jit::VersionReport &version) {
          return is_contained(version.inlined, function.name);
        }))
      names.push_back(withoutParameters(caller.name));
  return join(names, ", ");
}

std::vector<std::string> Report::explain(const jit::FunctionReport &function) const {
  std::vector<std::string> reasons;
  if (function.tier == jit::Tier::Baseline) {
    const std::string callers = function.failure.empty() ? listInliners(function) : "";
    reasons.push_back(!callers.empty()               ? "it is inlined into " + callers
                      : function.whyBaseline.empty() ? "it is linked with the program's data"
                                                     : function.whyBaseline);
  } else if (function.tier == jit::Tier::Optimized) {
    for (const jit::VersionReport &version : function.versions)
      for (const std::string &remark : version.remarks)
        if (!is_contained(reasons, remark))
          reasons.push_back(remark);
    if (reasons.empty())
      reasons.emplace_back("it has no steady value that would simplify it");
  }
  return reasons;
}

std::string describe(const jit::VariantReport &variant) {
  return join(map_range(variant.assumptions,
                        [](const auto &assumed) { return assumed.name + " = " + assumed.value; }),
              ", ");
}

std::string describePlace(const jit::VersionReport &version) {
  if (!version.loop)
    return {};
  const unsigned line = version.code.place.line;
  return (line ? "loop at line " + utostr(line) : "loop " + utostr(version.loop)) + ": ";
}

const jit::SourcePlace &placeOf(const jit::FunctionReport &function) {
  // Without baseline code, its first version is of the whole function.
  return function.baseline.entry || function.versions.empty() ? function.baseline.place
                                                              : function.versions[0].code.place;
}

std::string toJsonText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

StringRef tierOf(const jit::FunctionReport &function) {
  return function.isNative && function.tier <= jit::Tier::Baseline ? "native"
                                                                   : nameOf(function.tier);
}

StringRef nameOf(jit::Tier tier) {
  switch (tier) {
  case jit::Tier::Uncompiled:
    return "uncompiled";
  case jit::Tier::Baseline:
    return "baseline";
  case jit::Tier::Optimized:
    return "optimized";
  case jit::Tier::Specialized:
    return "specialized";
  }
  llvm_unreachable("unknown tier");
}

} // namespace hone::runtime
