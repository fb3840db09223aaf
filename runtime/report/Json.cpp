#include "runtime/report/Report.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"

#include <clocale>

using namespace llvm;

namespace hone::runtime {
namespace {

constexpr int schemaVersion = 1;

json::Value text(StringRef bytes) { return toJsonText(bytes); }

json::Value demangled(StringRef symbol) { return text(demangle(symbol)); }

void write(json::OStream &out, const jit::BindingReport &binding);
void write(json::OStream &out, const jit::AssumptionReport &assumption);
void write(json::OStream &out, const jit::VariantReport &variant);
void write(json::OStream &out, const jit::VersionReport &version);

template <typename T>
void writeObjects(json::OStream &out, StringRef key, const std::vector<T> &elements) {
  out.attributeArray(key, [&] {
    for (const T &element : elements)
      out.object([&] { write(out, element); });
  });
}

void writeSource(json::OStream &out, const jit::SourcePlace &place) {
  if (place.line)
    out.attribute("source", json::Object{{"file", text(place.file)}, {"line", place.line}});
}

void write(json::OStream &out, const jit::BindingReport &binding) {
  out.attribute("function", demangled(binding.function));
  out.attribute("version", demangled(binding.version));
  out.attribute("reason", text(binding.reason));
}

void write(json::OStream &out, const jit::AssumptionReport &assumption) {
  out.attribute("name", text(assumption.name));
  out.attribute("value", text(assumption.value));
}

void write(json::OStream &out, const jit::VariantReport &variant) {
  writeObjects(out, "assumptions", variant.assumptions);
  out.attribute("hits", variant.hits);
}

void write(json::OStream &out, const jit::VersionReport &version) {
  out.attribute("loop", version.loop);
  writeSource(out, version.code.place);
  writeObjects(out, "variants", version.variants);
  out.attribute("misses", version.misses);
  out.attribute("work", version.work);
  out.attribute("inlined", json::Array(map_range(version.inlined, demangled)));
  out.attribute("remarks", json::Array(map_range(version.remarks, text)));
  out.attribute("compileSeconds", version.compileSeconds);
  out.attribute("cached", version.cached);
}

void writeFunction(json::OStream &out, const Report &report, const jit::FunctionReport &function) {
  out.attribute("name", demangled(function.name));
  out.attribute("symbol", text(function.name));
  out.attribute("file", text(function.file));
  writeSource(out, placeOf(function));
  out.attribute("tier", tierOf(function));
  out.attribute("reasons", json::Array(map_range(report.explain(function), text)));
  out.attribute("work", function.work);
  out.attribute("requested", uint64_t(function.requested.size()));
  out.attribute("baselineSeconds", function.baselineSeconds);
  writeObjects(out, "versions", function.versions);
  if (!function.failure.empty())
    out.attribute("failure", text(function.failure));
}

void writeStatistics(json::OStream &out, const hone_statistics &statistics) {
  out.attribute("units", statistics.units);
  out.attribute("cachedUnits", statistics.cached_units);
  out.attribute("functions", statistics.functions);
  out.attribute("compiledFunctions", statistics.compiled_functions);
  out.attribute("optimizedFunctions", statistics.optimized_functions);
  out.attribute("specializedFunctions", statistics.specialized_functions);
  out.attribute("guardHits", statistics.guard_hits);
  out.attribute("guardMisses", statistics.guard_misses);
  out.attribute("frontendSeconds", statistics.frontend_seconds);
  out.attribute("compileSeconds", statistics.compile_seconds);
}

} // namespace

std::string Report::toJson() const {
  // The program may have chosen a locale whose decimal point is a comma.
  const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const locale_t chosen = uselocale(plain);
  std::string result;
  raw_string_ostream stream(result);
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("schema", schemaVersion);
    out.attribute("cpu", library.cpu);
    out.attributeObject("statistics", [&] { writeStatistics(out, statistics()); });
    writeObjects(out, "bindings", library.bindings);
    out.attributeArray("functions", [&] {
      for (const jit::FunctionReport &function : library.functions)
        out.object([&] { writeFunction(out, *this, function); });
    });
  });
  uselocale(chosen);
  freelocale(plain);
  return result + "\n";
}

} // namespace hone::runtime
