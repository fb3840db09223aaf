#include "runtime/report/Report.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace hone::runtime {
namespace {

constexpr size_t mostRows = 12, fewestRows = 5, mostDetails = 4, mostReasons = 2;
/// Beyond the first rows, baseline code is shown if it did this much of the work.
constexpr double notableShare = 0.02;
constexpr size_t longestName = 80;
constexpr const char *rowFormat = "{0,4}  {1,-11} {2,9} {3,11} {4,9}  {5}\n";
constexpr unsigned detailIndent = 8;

std::string milliseconds(double seconds) { return formatv("{0:f1} ms", seconds * 1000); }

std::string readableName(StringRef symbol) {
  std::string name = demangle(symbol);
  if (name.size() > longestName)
    name = withoutParameters(symbol);
  return name.size() > longestName ? name.substr(0, longestName) + "..." : name;
}

void printDetails(raw_ostream &out, const Report &report, const jit::FunctionReport &function) {
  // Successive versions often have the same to say.
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> lines;
  for (const jit::VersionReport &version : function.versions)
    for (const jit::VariantReport &variant : version.variants)
      lines.insert(describePlace(version) + "specialized on " + describe(variant));
  if (!function.requested.empty())
    lines.insert("specialized on request");
  const bool isBaseline = function.tier == jit::Tier::Baseline;
  const std::vector<std::string> reasons = report.explain(function);
  for (const std::string &reason : ArrayRef(reasons).take_front(mostReasons))
    lines.insert((isBaseline ? "not optimized: " : "not specialized: ") + reason);
  if (!isBaseline && !function.failure.empty())
    lines.insert("not optimized further: " + function.failure);
  for (const std::string &line : lines.getArrayRef().take_front(mostDetails))
    out.indent(detailIndent) << line << '\n';
  if (lines.size() > mostDetails)
    out.indent(detailIndent) << "and " << lines.size() - mostDetails << " more\n";
}

void printRow(raw_ostream &out, const jit::FunctionReport &function, double share) {
  const FunctionTotals totals(function);
  // Two zeros would say that the guards never ran, when they may just not be counted.
  const bool hasCounts = function.tier == jit::Tier::Specialized && (totals.hits || totals.misses);
  auto count = [&](uint64_t value) { return hasCounts ? utostr(value) : "-"; };
  const jit::SourcePlace &place = placeOf(function);
  out << formatv(rowFormat, function.totalWork() ? utostr(std::lround(100 * share)) + "%" : "-",
                 tierOf(function), milliseconds(totals.compileSeconds), count(totals.hits),
                 count(totals.misses),
                 readableName(function.name) + " in " +
                     sys::path::filename(place.line ? place.file : function.file) +
                     (place.line ? ":" + utostr(place.line) : ""));
}

} // namespace

std::string Report::toText() const {
  std::string result;
  raw_string_ostream out(result);
  const hone_statistics sums = statistics();
  out << formatv("hone: compiled {0} of {1} functions for {2} in {3}: {4} optimized, {5} of them "
                 "specialized\n",
                 sums.compiled_functions, sums.functions, library.cpu,
                 milliseconds(sums.compile_seconds), sums.optimized_functions,
                 sums.specialized_functions);
  out << formatv("front end: {0}, {1} of {2} files from the cache\n",
                 milliseconds(sums.frontend_seconds), sums.cached_units, sums.units);
  for (const jit::BindingReport &binding : ArrayRef(library.bindings).take_front(mostRows))
    out << formatv("bound {0} to {1}: {2}\n", readableName(binding.function),
                   readableName(binding.version), binding.reason);

  out << '\n' << formatv(rowFormat, "work", "tier", "compile", "hits", "misses", "function");
  double allWork = 1;
  for (const jit::FunctionReport &function : library.functions)
    allWork += function.totalWork();
  size_t rows = 0;
  for (const jit::FunctionReport &function : library.functions) {
    const double share = function.totalWork() / allWork;
    const bool isNotable = function.tier > jit::Tier::Baseline || !function.requested.empty() ||
                           (share >= notableShare && listInliners(function).empty());
    if (function.failure.empty() && function.requested.empty() &&
        (function.tier == jit::Tier::Uncompiled || rows >= (isNotable ? mostRows : fewestRows)))
      continue;
    printRow(out, function, share);
    if (isNotable || share >= notableShare || !function.failure.empty())
      printDetails(out, *this, function);
    ++rows;
  }
  if (rows < sums.compiled_functions)
    out << formatv("and {0} more, which the JSON report lists\n", sums.compiled_functions - rows);
  return result;
}

} // namespace hone::runtime
