// Loaded code, from its arguments to its last report.
#pragma once

#include "runtime/ExitHandler.h"
#include "runtime/Inputs.h"
#include "runtime/frontend/Unit.h"
#include "runtime/report/Report.h"

#include <atomic>
#include <set>

namespace hone::runtime {

class AdoptedPlugin;

/// All members are thread-safe.
class Module {
public:
  /// A program must have a `main`, and its constructors wait for `runMain`.
  enum class Role { Library, Program };

  /// Appends the compiler's diagnostics, whether or not it fails.
  static llvm::Expected<std::shared_ptr<Module>> load(std::shared_ptr<Runtime> runtime,
                                                      const Inputs &inputs, Role role,
                                                      std::vector<Diagnostic> &diagnostics);

  explicit Module(std::shared_ptr<Runtime> runtime);
  ~Module();

  llvm::Error reload(const Inputs &inputs, std::vector<Diagnostic> &diagnostics);

  const std::string &name() const { return firstFile; }
  jit::Library &library() const { return *loaded; }
  /// The same, unless only a plugin from `hone cc` among its inputs defines `name`.
  jit::Library &libraryOf(llvm::StringRef name) const;
  llvm::Expected<void *> lookup(llvm::StringRef name,
                                const jit::Signature *signature = nullptr) const;
  llvm::Expected<int> runMain(int argumentCount, char **arguments);
  Report report() const;

private:
  using Main = int(int, char **, char **);
  struct Translation;

  llvm::Expected<Translation> translate(const Inputs &inputs, Role role,
                                        std::vector<Diagnostic> &diagnostics) const;
  void adopt(const Translation &translation);
  llvm::SmallVector<const AdoptedPlugin *> listPlugins() const;
  bool dependsOn(const Module &other) const;
  llvm::Expected<Main *> findMain();
  llvm::Error checkProgram();
  void initialize(const jit::Library::MainArguments &arguments);
  void finish();

  std::shared_ptr<Runtime> runtime;
  /// Guards the next three.
  mutable std::mutex mutex;
  /// The modules that any of its versions is linked against.
  std::set<std::shared_ptr<Module>> dependencies;
  FrontendReport frontend;
  std::vector<std::unique_ptr<AdoptedPlugin>> plugins;
  std::unique_ptr<jit::Library> loaded;
  std::string firstFile;
  std::atomic<bool> initialized = false;
  /// Made before the constructors run, so that at exit it follows the code's own handlers.
  ExitHandler atExit{[this] { finish(); }};
};

} // namespace hone::runtime
