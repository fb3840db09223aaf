// IR to object files.
#pragma once

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Target/TargetMachine.h"

namespace hone::jit {

/// Builds LLVM's code generation pipeline once, which costs more than a small function does, and
/// uses it for every module. Use it on one thread at a time.
class CodeGenerator {
public:
  explicit CodeGenerator(llvm::CodeGenOptLevel level);

  /// Errors go to the module's context.
  std::string generate(llvm::Module &module);

  llvm::TargetMachine &machine() const { return *target; }

private:
  std::unique_ptr<llvm::TargetMachine> target;
  llvm::SmallVector<char, 0> object;
  llvm::raw_svector_ostream stream{object};
  std::optional<llvm::legacy::PassManager> passes;
};

/// Registers the host's target with LLVM, once.
void initializeTarget();

} // namespace hone::jit
