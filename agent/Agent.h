// What the agent and the JIT ask of each other. The two may come from different builds.
#pragma once

#include "agent/Binary.h"

#include <chrono>

namespace hone::native {

/// Changes with anything in this file, and with `Binary`.
inline constexpr uint32_t agentVersion = 1;

/// The JIT's side of one binary.
class Optimizer {
public:
  static constexpr auto never = std::chrono::microseconds::max();

  /// On the agent's thread. Returns how long to wait before the next step.
  virtual std::chrono::microseconds step() = 0;
  /// Sends the binary back to its own code, and never touches it again. The caller may hold the
  /// dynamic linker's lock, so this waits for nothing that might need it.
  virtual void close() = 0;
  /// On the agent's thread, once the binary is gone, and no thread can be in the JIT's code for it.
  virtual void destroy() = 0;

protected:
  ~Optimizer() = default;
};

/// The runtime that all of a process's binaries share.
class Jit {
public:
  /// Only copies what it needs from the binary.
  virtual Optimizer *open(const Binary &binary) = 0;
  virtual void releaseThreads() = 0;
  /// Its own handlers may have been registered too late for a fork that is under way.
  virtual void beforeFork() = 0;
  virtual void afterFork(bool inChild) = 0;

protected:
  ~Jit() = default;
};

} // namespace hone::native

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// In the JIT's library. It takes its options from `environment`, and gives null if it can't start.
[[gnu::visibility("default")]] hone::native::Jit *hone_start_for_agent(uint32_t agentVersion,
                                                                       char **environment);

/// In the agent. Closes the optimizer of the binary that holds `inBinary`, if it has one, and gives
/// it to `optimizer`. False if the agent doesn't watch that binary.
[[gnu::visibility("default")]] bool hone_agent_adopt(uint32_t agentVersion, const void *inBinary,
                                                     hone::native::Optimizer *optimizer);

/// In the agent. Closes an optimizer, and goes back to watching its binary.
[[gnu::visibility("default")]] void hone_agent_disown(hone::native::Optimizer *optimizer);
}
// NOLINTEND(readability-identifier-naming)
