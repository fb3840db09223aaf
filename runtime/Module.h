// Loaded code, from its arguments to its last report.
#pragma once

#include "runtime/ExitHandler.h"
#include "runtime/Runtime.h"
#include "runtime/frontend/Unit.h"
#include "runtime/report/Report.h"

#include <atomic>

namespace hone::runtime {

struct Inputs {
  /// A compiler's command line.
  std::vector<std::string> arguments;
  /// The contents of those of its files that are in memory.
  llvm::StringMap<std::string> buffers;
};

/// All members are thread-safe.
class Module {
public:
  /// A program must have a `main`, and its constructors wait for `runMain`.
  enum class Role { Library, Program };

  /// Appends the compiler's diagnostics, whether or not it fails.
  static llvm::Expected<std::unique_ptr<Module>> load(std::shared_ptr<Runtime> runtime,
                                                      const Inputs &inputs, Role role,
                                                      std::vector<Diagnostic> &diagnostics);

  Module(std::shared_ptr<Runtime> runtime, std::unique_ptr<jit::Library> library, std::string name,
         FrontendReport frontend);

  const std::string &name() const { return firstFile; }
  llvm::Expected<void *> lookup(llvm::StringRef symbol) { return library->lookup(symbol); }
  llvm::Expected<int> runMain(int argumentCount, char **arguments);
  Report report() const { return {frontend, library->report()}; }

private:
  using Main = int(int, char **, char **);

  llvm::Expected<Main *> findMain();
  void initialize(int argumentCount, char **arguments);
  void finish();

  std::shared_ptr<Runtime> runtime;
  std::unique_ptr<jit::Library> library;
  std::string firstFile;
  FrontendReport frontend;
  std::atomic<bool> initialized = false;
  /// Made before the constructors run, so that at exit it follows the code's own handlers.
  ExitHandler atExit{[this] { finish(); }};
};

} // namespace hone::runtime
