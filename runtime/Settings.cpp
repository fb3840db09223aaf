#include "runtime/Settings.h"

#include "runtime/report/Report.h"
#include "runtime/report/Trace.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <cstdlib>

using namespace llvm;

namespace hone::runtime {
namespace {

Error badValue(StringRef value, StringRef wanted) {
  return createStringError("'" + value + "' is not " + wanted);
}

std::optional<bool> parseSwitch(StringRef value) {
  return StringSwitch<std::optional<bool>>(value)
      .CasesLower({"1", "true", "yes", "on"}, true)
      .CasesLower({"0", "false", "no", "off"}, false)
      .Default(std::nullopt);
}

Error setSwitch(bool &field, StringRef value) {
  std::optional<bool> on = parseSwitch(value);
  if (!on)
    return badValue(value, "1 or 0");
  field = *on;
  return Error::success();
}

Error setName(std::string &field, StringRef value) {
  if (value.empty())
    return badValue(value, "a name");
  field = value;
  return Error::success();
}

Error setTiering(Settings &settings, StringRef value) {
  auto tiering = StringSwitch<std::optional<jit::Tiering>>(value)
                     .Case("adaptive", jit::Tiering::Adaptive)
                     .Case("baseline", jit::Tiering::Baseline)
                     .Case("optimized", jit::Tiering::Optimized)
                     .Case("stress", jit::Tiering::Stress)
                     .Default(std::nullopt);
  if (!tiering)
    return badValue(value, "adaptive, baseline, optimized or stress");
  settings.engine.tiering = *tiering;
  return Error::success();
}

Error setThreads(Settings &settings, StringRef value) {
  unsigned count = 0;
  if (value.getAsInteger(10, count) || !count)
    return badValue(value, "a number from 1 up");
  settings.parserThreads = count;
  settings.engine.backgroundThreads = count - 1;
  return Error::success();
}

Error setSize(uint64_t &field, StringRef value) {
  std::optional<CachePruningPolicy> policy;
  if (!value.empty())
    policy = expectedToOptional(parseCachePruningPolicy("cache_size_bytes=" + value.str()));
  if (!policy || !policy->MaxSizeBytes)
    return badValue(value, "a size such as 500m or 2g");
  field = policy->MaxSizeBytes;
  return Error::success();
}

Error setOutputFile(std::string &field, StringRef value) {
  // It is written last, when the program may be in another directory.
  SmallString<128> path(value);
  if (sys::fs::make_absolute(path) || sys::fs::is_directory(path) ||
      !sys::fs::can_write(sys::fs::exists(path) ? path.str() : sys::path::parent_path(path)))
    return badValue(value, "a file that can be written");
  field = path.str();
  return Error::success();
}

Error setReport(Settings &settings, StringRef value) {
  std::optional<bool> on = parseSwitch(value);
  settings.report = on.value_or(true);
  return on ? Error::success() : setOutputFile(settings.reportFile, value);
}

Error setTrace(Settings &settings, StringRef value) {
  std::string path;
  if (Error error = setOutputFile(path, value))
    return error;
  settings.trace = std::make_shared<Trace>(std::move(path));
  return Error::success();
}

struct Option {
  StringLiteral name;
  Error (*set)(Settings &, StringRef value);
};

constexpr Option options[] = {
    {"tiering", setTiering},
    {"cpu", [](Settings &to, StringRef value) { return setName(to.engine.cpu, value); }},
    {"strict", [](Settings &to, StringRef value) { return setSwitch(to.strict, value); }},
    {"threads", setThreads},
    {"code-limit",
     [](Settings &to, StringRef value) { return setSize(to.engine.codeLimit, value); }},
    {"cache-dir", [](Settings &to, StringRef value) { return setName(to.cacheFolder, value); }},
    {"cache-size", [](Settings &to, StringRef value) { return setSize(to.cacheCapacity, value); }},
    {"no-cache", [](Settings &to, StringRef value) { return setSwitch(to.noCache, value); }},
    {"report", setReport},
    {"trace", setTrace},
    {"print-ir", [](Settings &to, StringRef value) { return setName(to.printIr, value); }},
    {"print-asm", [](Settings &to, StringRef value) { return setName(to.printAssembly, value); }},
    {"keep-ir", [](Settings &to, StringRef value) { return setSwitch(to.keepIr, value); }},
    {"perf", [](Settings &to, StringRef value) { return setSwitch(to.engine.perf, value); }},
    {"backtrace",
     [](Settings &to, StringRef value) { return setSwitch(to.engine.crashBacktrace, value); }},
    {"count-guards",
     [](Settings &to, StringRef value) { return setSwitch(to.engine.countGuards, value); }},
    {"catch-reader-crashes",
     [](Settings &to, StringRef value) { return setSwitch(to.engine.catchReaderCrashes, value); }},
};

Error apply(const Option &option, Settings &settings, StringRef value, StringRef origin) {
  if (Error error = option.set(settings, value))
    return createStringError(origin + ": " + toString(std::move(error)));
  return Error::success();
}

std::string variableFor(const Option &option) {
  std::string variable = "HONE_" + option.name.upper();
  std::ranges::replace(variable, '-', '_');
  return variable;
}

// LLVM's cache_directory would trust the environment of a set-uid process.
std::string defaultCacheFolder(Settings::ReadVariable read) {
  if (StringRef caches = read("XDG_CACHE_HOME"); sys::path::is_absolute(caches))
    return (caches + "/hone").str();
  if (StringRef home = read("HOME"); sys::path::is_absolute(home))
    return (home + "/.cache/hone").str();
  return {};
}

} // namespace

Error Settings::set(StringRef name, StringRef value) {
  for (const Option &option : options)
    if (option.name == name)
      return apply(option, *this, value, name);
  auto distance = [&](const Option &option) { return name.edit_distance(option.name); };
  const Option &nearest = *std::ranges::min_element(options, {}, distance);
  return createStringError(
      "unknown option '" + name + "'" +
      (distance(nearest) > 2 ? "" : "; did you mean '" + nearest.name.str() + "'?"));
}

Expected<Settings> Settings::resolve(const StringMap<std::string> &chosen, ReadVariable read) {
  Settings settings;
  settings.cacheFolder = defaultCacheFolder(read);
  for (const Option &option : options) {
    std::string origin = option.name.str();
    StringRef value;
    if (auto found = chosen.find(option.name); found != chosen.end()) {
      value = found->second;
    } else {
      origin = variableFor(option);
      value = read(origin.c_str());
    }
    if (!value.empty())
      if (Error error = apply(option, settings, value, origin))
        return error;
  }
  settings.engine.countGuards |= settings.report;
  if (settings.keepIr || !settings.printIr.empty())
    settings.engine.keepsIr = [all = settings.keepIr, name = settings.printIr](StringRef symbol) {
      return all || isCalled(symbol, name);
    };
  if (!settings.noCache && !settings.cacheFolder.empty())
    settings.engine.cache =
        std::make_shared<jit::CacheStore>(settings.cacheFolder, settings.cacheCapacity);
  return settings;
}

} // namespace hone::runtime
