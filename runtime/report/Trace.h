// A timeline of loads, compiles and changes of tier, in the JSON trace format that Perfetto opens.
#pragma once

#include "jit/Options.h"

#include "llvm/Support/JSON.h"

#include <chrono>
#include <map>
#include <mutex>

namespace hone::runtime {

/// All members are thread-safe.
class Trace {
public:
  explicit Trace(std::string path) : path(std::move(path)) {}

  /// Each of these has just ended, on this thread.
  void addCompile(const jit::CompileEvent &event);
  void addLoadStep(llvm::StringRef step, llvm::StringRef file, double seconds);

  /// Adds the events since the last call to the file, which is complete after each.
  llvm::Error flush();

  const std::string path;

private:
  void add(llvm::json::Object event);
  void addSlice(llvm::StringRef thread, llvm::StringRef category, llvm::StringRef name,
                double seconds, llvm::json::Object arguments);
  void addTierChange(const jit::CompileEvent &event, const std::string &name);
  int64_t now() const;

  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::string pending;
  /// The bytes in the file before its closing brackets.
  uint64_t written = 0;
  /// When each thread's latest slice ended. Rounding mustn't make the next one overlap it.
  std::map<int64_t, int64_t> sliceEnds;
  llvm::StringMap<jit::Tier> tiers;
  std::map<jit::Tier, int64_t> functionCounts;
};

} // namespace hone::runtime
