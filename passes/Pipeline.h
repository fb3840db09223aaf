// The sequences of passes that the tiers run.
#pragma once

#include "passes/Guards.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace hone::passes {

/// Keeps LLVM's pass registrations between uses. Use it on one thread at a time.
class Pipeline {
public:
  /// Without a machine it can only prepare, which must not depend on one. `shouldContinue` is asked
  /// between passes; once it says no, the rest are skipped.
  explicit Pipeline(llvm::TargetMachine *machine = nullptr,
                    std::function<bool()> shouldContinue = {});
  ~Pipeline();

  void prepare(llvm::Function &function);

  /// Splits each coroutine into the functions that implement it.
  void lowerCoroutines(llvm::Module &module);

  /// Specializes and optimizes an annotated module. Its `available_externally` bodies are there to
  /// be inlined, and are dropped.
  void optimize(llvm::Module &module, const SpecializeOptions &options);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace hone::passes
