// hone-bind-fmv: turns calls to multiversioned functions into direct calls.
#pragma once

#include "passes/CpuModel.h"

#include "llvm/IR/PassManager.h"

namespace hone::passes {

/// The version that `resolver` returns on `cpu`, or null if that depends on anything else or the
/// resolver has side effects. It reads only the resolver's own body, and changes nothing.
llvm::Function *evaluateResolver(llvm::Function &resolver, const CpuModel &cpu);

/// Replaces reads of the CPU's variables, which `__builtin_cpu_supports` and `__builtin_cpu_is`
/// leave, by their values. Returns whether there were any.
bool foldCpuQueries(llvm::Function &function, const CpuModel &cpu);

} // namespace hone::passes
