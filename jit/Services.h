// What an engine's libraries share.
#pragma once

#include "jit/Cpu.h"
#include "jit/Options.h"
#include "jit/tiering/Scheduler.h"

namespace hone::jit {

struct Services {
  Services(EngineOptions options, Cpu cpu) : options(std::move(options)), cpu(std::move(cpu)) {}

  const EngineOptions options;
  const Cpu cpu;
  /// The worker's.
  Toolchain toolchain;
  Worker worker;
  Scheduler scheduler{worker};
};

} // namespace hone::jit
