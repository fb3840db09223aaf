// hone-bind-fmv: turns calls to multiversioned functions into direct calls.
#pragma once

#include "passes/CpuModel.h"

#include "llvm/IR/PassManager.h"

#include <optional>

namespace hone::passes {

/// The version that `resolver` returns on `cpu`, or null if that depends on anything else or the
/// resolver has side effects. It reads only the resolver's own body, and changes nothing.
llvm::Function *evaluateResolver(llvm::Function &resolver, const CpuModel &cpu);

/// Why `version` is the one that `resolver` returns on this CPU, in a user's words.
std::string explainBinding(const llvm::Function &resolver, const llvm::Function &version);

/// Replaces reads of the CPU's variables, which `__builtin_cpu_supports` and `__builtin_cpu_is`
/// leave, by their values. Returns whether there were any.
bool foldCpuQueries(llvm::Function &function, const CpuModel &cpu);

/// Binds calls through ifuncs. Given a CPU, it binds them as the resolvers would there, and folds
/// queries about the CPU. Given none, it binds a call where the mere fact that the caller runs
/// leaves the callee's resolver one choice. Uses of an ifunc's address stay as they are.
class BindFMVPass : public llvm::PassInfoMixin<BindFMVPass> {
public:
  explicit BindFMVPass(std::optional<CpuModel> cpu = std::nullopt) : cpu(std::move(cpu)) {}

  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

private:
  std::optional<CpuModel> cpu;
};

} // namespace hone::passes
