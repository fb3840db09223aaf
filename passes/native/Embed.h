// Makes a translation unit carry its own IR, and the means for the JIT to take over from its code.
#pragma once

#include "llvm/IR/PassManager.h"

namespace hone::passes {

struct EmbedPass : llvm::PassInfoMixin<EmbedPass> {
  explicit EmbedPass(std::string agentPath) : agentPath(std::move(agentPath)) {}
  llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

  /// Where the binary looks for the agent before it asks the dynamic linker.
  std::string agentPath;
};

} // namespace hone::passes
