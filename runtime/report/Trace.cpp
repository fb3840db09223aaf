#include "runtime/report/Trace.h"

#include "runtime/report/Output.h"
#include "runtime/report/Report.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"

#include <unistd.h>

using namespace llvm;

namespace hone::runtime {
namespace {

constexpr StringLiteral opening = R"({"displayTimeUnit":"ms","traceEvents":[)", closing = "\n]}\n";

StringRef nameOf(jit::CompileEvent::Thread thread) {
  switch (thread) {
  case jit::CompileEvent::Thread::Worker:
    return "worker (the caller waits)";
  case jit::CompileEvent::Thread::Scheduler:
    return "scheduler (in the background)";
  case jit::CompileEvent::Thread::JobQueue:
    return "specializations on request";
  }
  llvm_unreachable("unknown thread");
}

} // namespace

int64_t Trace::now() const {
  return (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);
}

void Trace::add(json::Object event) {
  event["pid"] = getpid();
  event["tid"] = gettid();
  pending += pending.empty() && !written ? (opening + "\n").str() : ",\n";
  raw_string_ostream(pending) << json::Value(std::move(event));
}

void Trace::addSlice(StringRef thread, StringRef category, StringRef name, double seconds,
                     json::Object arguments) {
  const auto [latest, isNew] = sliceEnds.try_emplace(gettid(), 0);
  if (isNew)
    add(json::Object{
        {"ph", "M"}, {"name", "thread_name"}, {"args", json::Object{{"name", thread}}}});
  const int64_t end = now();
  const int64_t begin = std::max(std::exchange(latest->second, end), end - int64_t(seconds * 1e6));
  add(json::Object{{"ph", "X"},
                   {"cat", category},
                   {"name", toJsonText(name)},
                   {"ts", begin},
                   {"dur", end - begin},
                   {"args", std::move(arguments)}});
}

void Trace::addTierChange(const jit::CompileEvent &event, const std::string &name) {
  jit::Tier &tier = tiers[event.function];
  if (event.tier <= tier)
    return;
  add(json::Object{{"ph", "i"},
                   {"s", "t"},
                   {"cat", "tier"},
                   {"name", toJsonText(name + " is now " + runtime::nameOf(event.tier).str())},
                   {"ts", now()},
                   {"args", json::Object{{"function", toJsonText(name)},
                                         {"from", runtime::nameOf(tier)},
                                         {"to", runtime::nameOf(event.tier)}}}});
  --functionCounts[std::exchange(tier, event.tier)];
  ++functionCounts[tier];
  json::Object counts;
  for (jit::Tier each : {jit::Tier::Baseline, jit::Tier::Optimized, jit::Tier::Specialized})
    counts[runtime::nameOf(each)] = functionCounts[each];
  add(json::Object{{"ph", "C"}, {"name", "functions"}, {"ts", now()}, {"args", std::move(counts)}});
}

void Trace::addCompile(const jit::CompileEvent &event) {
  const std::string name = demangle(event.function);
  json::Object arguments{{"tier", runtime::nameOf(event.tier)}, {"cached", event.isCached}};
  if (event.isAhead)
    arguments["ahead"] = true;
  if (!event.failure.empty())
    arguments["failure"] = toJsonText(event.failure);
  if (event.version) {
    arguments["loop"] = event.version->loop;
    arguments["variants"] = json::Array(map_range(event.version->variants, [](const auto &variant) {
      return toJsonText(describe(variant));
    }));
  }
  const std::lock_guard lock(mutex);
  addSlice(nameOf(event.thread), "compile", name + " [" + runtime::nameOf(event.tier).str() + "]",
           event.seconds, std::move(arguments));
  if (event.failure.empty() && !event.isAhead)
    addTierChange(event, name);
}

void Trace::addLoadStep(StringRef step, StringRef file, double seconds) {
  const std::lock_guard lock(mutex);
  addSlice("loading", "load", step, seconds, json::Object{{"file", toJsonText(file)}});
}

Error Trace::flush() {
  const std::lock_guard lock(mutex);
  if (pending.empty())
    return Error::success();
  std::error_code error;
  raw_fd_ostream file(path, error, written ? sys::fs::CD_OpenExisting : sys::fs::CD_CreateAlways);
  if (error)
    return errorCodeToError(error);
  if (written && !file.supportsSeeking())
    return createStringError("it can't be added to, since it is not a regular file");
  if (written)
    file.seek(written);
  written += pending.size();
  return writeAndCheck(file, std::exchange(pending, {}) + closing.str());
}

} // namespace hone::runtime
