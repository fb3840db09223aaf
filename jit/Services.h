// What an engine's libraries share.
#pragma once

#include "jit/Cpu.h"
#include "jit/Options.h"
#include "jit/inspect/CrashBacktrace.h"
#include "jit/link/CodeBudget.h"
#include "jit/specialize/JobQueue.h"
#include "jit/tiering/Scheduler.h"

namespace hone::jit {

struct Services {
  Services(EngineOptions options, Cpu cpu) : options(std::move(options)), cpu(std::move(cpu)) {}

  const EngineOptions options;
  const Cpu cpu;
  CodeBudget codeBudget{options.codeLimit};
  /// The worker's.
  Toolchain toolchain;
  Worker worker;
  std::optional<CrashBacktrace> crashBacktrace;
  Scheduler scheduler{worker};
  JobQueue requests{worker, options.backgroundThreads > 1};
};

} // namespace hone::jit
