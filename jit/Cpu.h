// The CPU that code is bound and compiled for. Each instruction set implements this.
#pragma once

#include "passes/CpuModel.h"

#include "llvm/Support/Error.h"

namespace hone::jit {

struct Cpu {
  /// As for `target-cpu`.
  std::string name;
  /// Every feature that it has, as `target-features` spells them but with no sign.
  std::vector<std::string> features;
  passes::CpuModel model;
};

/// Describes the host's CPU if `name` is empty. A CPU whose code the host can't run is refused.
llvm::Expected<Cpu> selectCpu(llvm::StringRef name);

} // namespace hone::jit
