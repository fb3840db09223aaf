#include "runtime/report/Report.h"

#include "llvm/Support/ErrorHandling.h"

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

llvm::StringRef nameOf(jit::Tier tier) {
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
