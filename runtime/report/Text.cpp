#include "runtime/report/Report.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace hone::runtime {
namespace {

constexpr size_t mostRows = 20;
constexpr size_t mostBaselineRows = 5;
constexpr size_t longestName = 100;
constexpr const char *rowFormat = "{0,-11} {1,9} {2,11} {3,9}  {4}\n";
/// The column of names, under which a function's details go.
constexpr unsigned detailIndent = 47;

std::string milliseconds(double seconds) { return formatv("{0:f1} ms", seconds * 1000); }

std::string readableName(StringRef symbol) {
  std::string name = demangle(symbol);
  return name.size() > longestName ? name.substr(0, longestName) + "..." : name;
}

void printDetails(raw_ostream &out, const jit::FunctionReport &function) {
  // Successive versions often have the same to say.
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> lines;
  for (const jit::VersionReport &version : function.versions) {
    const std::string place = version.loop ? "loop " + utostr(version.loop) + ": " : "";
    for (const jit::VariantReport &variant : version.variants) {
      auto values = map_range(variant.assumptions, [](const jit::AssumptionReport &assumption) {
        return assumption.name + " = " + readableName(assumption.value);
      });
      lines.insert(place + "specialized on " + join(values, ", "));
    }
    for (const std::string &remark : version.remarks)
      lines.insert(place + remark);
  }
  if (!function.failure.empty())
    lines.insert("not optimized: " + function.failure);
  for (const std::string &line : lines)
    out.indent(detailIndent) << line << '\n';
}

void printFunction(raw_ostream &out, const jit::FunctionReport &function) {
  const FunctionTotals totals(function);
  auto count = [&](uint64_t value) {
    return function.tier == jit::Tier::Specialized ? utostr(value) : "-";
  };
  out << formatv(rowFormat, nameOf(function.tier), milliseconds(totals.compileSeconds),
                 count(totals.hits), count(totals.misses),
                 readableName(function.name) + " in " + sys::path::filename(function.file));
  printDetails(out, function);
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
  for (const jit::BindingReport &binding : library.bindings)
    out << formatv("bound {0} to {1}: {2}\n", readableName(binding.function),
                   readableName(binding.version), binding.reason);

  out << '\n' << formatv(rowFormat, "tier", "compile", "hits", "misses", "function");
  size_t rows = 0;
  for (const jit::FunctionReport &function : library.functions) {
    const bool isPlain = function.tier == jit::Tier::Baseline && function.failure.empty();
    if (function.tier == jit::Tier::Uncompiled || rows >= (isPlain ? mostBaselineRows : mostRows))
      continue;
    printFunction(out, function);
    ++rows;
  }
  if (rows < sums.compiled_functions)
    out << formatv("and {0} more, which the JSON report lists\n", sums.compiled_functions - rows);
  return result;
}

} // namespace hone::runtime
