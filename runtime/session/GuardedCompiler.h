// Keeps a session going if Clang crashes on an input.
#pragma once

#include "jit/workspace/FaultGuard.h"
#include "runtime/session/IncrementalCompiler.h"

namespace hone::runtime {

/// Runs a compiler on the guard's stack. After a crash it makes another, and brings that to the
/// same state by repeating all that the first was asked before.
class GuardedCompiler {
public:
  using Create = std::function<llvm::Expected<std::unique_ptr<IncrementalCompiler>>()>;

  GuardedCompiler(jit::FaultGuard &guard, Create create, std::vector<Diagnostic> &diagnostics)
      : guard(guard), create(std::move(create)), diagnostics(diagnostics) {}

  llvm::Expected<CompiledInput> compile(IncrementalCompiler::Kind kind, llvm::StringRef name,
                                        llvm::StringRef text);
  llvm::Error undo();

  /// For work that leaves the compiler as it was.
  llvm::Error ask(llvm::function_ref<llvm::Error(IncrementalCompiler &)> work);

  uint64_t inputs() const { return inputCount; }
  double seconds() const { return totalSeconds; }

private:
  llvm::Error restart();

  jit::FaultGuard &guard;
  const Create create;
  std::vector<Diagnostic> &diagnostics;
  std::unique_ptr<IncrementalCompiler> compiler;
  std::vector<std::function<void(IncrementalCompiler &)>> history;
  uint64_t inputCount = 0;
  double totalSeconds = 0;
};

} // namespace hone::runtime
