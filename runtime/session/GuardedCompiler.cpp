#include "runtime/session/GuardedCompiler.h"

#include "jit/FatalErrors.h"

#include "llvm/Support/BuryPointer.h"

#include <chrono>

using namespace llvm;

namespace hone::runtime {

Error GuardedCompiler::restart() {
  if (Error error = create().moveInto(compiler))
    return error;
  const size_t earlierDiagnostics = diagnostics.size();
  for (const auto &repeat : history) {
    repeat(*compiler);
    diagnostics.resize(earlierDiagnostics);
  }
  return Error::success();
}

Error GuardedCompiler::ask(function_ref<Error(IncrementalCompiler &)> work) {
  const auto start = std::chrono::steady_clock::now();
  std::optional<Error> outcome, fatal, crash;
  auto attempt = [&] {
    Error error = compiler ? Error::success() : restart();
    outcome = error ? std::move(error) : work(*compiler);
  };
  // A crash leaves the inner one without its tidying up, which the outer one then does.
  cantFail(jit::surviveFatalErrors(
      [&] { crash = guard.runTool([&] { fatal = jit::surviveFatalErrors(attempt); }); }));
  totalSeconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const std::string cause =
      toString(joinErrors(std::move(*crash), fatal ? std::move(*fatal) : Error::success()));
  if (outcome)
    return std::move(*outcome);
  BuryPointer(std::move(compiler));
  return createStringError("Clang crashed on this input: " + cause);
}

Expected<CompiledInput> GuardedCompiler::compile(IncrementalCompiler::Kind kind, StringRef name,
                                                 StringRef text) {
  CompiledInput compiled;
  Error error = ask([&](IncrementalCompiler &current) {
    Error outcome = current.compile(kind, name, text).moveInto(compiled);
    // Even one that fails may have used up names.
    if (!outcome.isA<IncompleteInput>())
      history.emplace_back([kind, name = name.str(), text = text.str()](IncrementalCompiler &next) {
        consumeError(next.compile(kind, name, text).takeError());
      });
    return outcome;
  });
  if (error)
    return error;
  ++inputCount;
  return compiled;
}

Error GuardedCompiler::undo() {
  Error error = ask([](IncrementalCompiler &current) {
    current.undo();
    return Error::success();
  });
  history.emplace_back(&IncrementalCompiler::undo);
  return error;
}

} // namespace hone::runtime
