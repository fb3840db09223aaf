// Code that arrives a line at a time, and runs as it comes.
#pragma once

#include "jit/workspace/FaultGuard.h"
#include "jit/workspace/Workspace.h"
#include "runtime/Module.h"
#include "runtime/session/Exceptions.h"
#include "runtime/session/GuardedCompiler.h"

#include <forward_list>

namespace hone::runtime {

/// One thread at a time may use it, but for `interrupt`. What fails leaves no definition behind.
class Session {
public:
  /// Both are empty unless the input ends in an expression without a semicolon.
  struct Value {
    std::string type, text;
  };

  /// Told how long some calls took, it says how many to make next, or 0.
  using Rounds = llvm::function_ref<uint64_t(uint64_t calls, double seconds)>;

  /// Takes the flags from `inputs`, and loads its files. Call `start` next.
  Session(std::shared_ptr<Runtime> runtime, Inputs inputs);
  ~Session();
  llvm::Error start();

  llvm::Expected<Value> evaluate(llvm::StringRef code);
  llvm::Error load(const std::string &file);
  /// Takes back the latest input that declared or loaded something.
  llvm::Error undo();
  /// Runs the destructors, writes the reports that the settings ask for, and forgets everything.
  /// The next input starts afresh.
  llvm::Error reset();

  llvm::Expected<std::string> typeOf(llvm::StringRef expression);
  llvm::Error time(llvm::StringRef expression, Rounds rounds);
  llvm::Expected<std::vector<std::string>> complete(llvm::StringRef text);
  llvm::Expected<void *> lookup(llvm::StringRef name, const jit::Signature *signature);
  llvm::Expected<Report> report();
  /// A function that hasn't been called yet is compiled for it.
  llvm::Expected<std::string> list(llvm::StringRef name, Listing kind);

  /// Any thread or signal handler may call it.
  bool interrupt() { return guard->interrupt(); }

  /// What the compiler has said since the last call.
  std::vector<Diagnostic> takeDiagnostics() { return std::exchange(diagnostics, {}); }

private:
  /// An input or a file that has joined the program.
  struct Step {
    jit::Workspace::Change change;
    llvm::SmallVector<void (*)(), 1> entries;
    llvm::SmallVector<void *, 1> destructorHandles;
    bool isCompiled = false;
    bool declares = true;
  };
  using Kind = IncrementalCompiler::Kind;

  jit::Workspace &workspace() const { return *workspaces.front(); }
  llvm::Error ensureStarted();
  llvm::Error open();
  llvm::Error loadSource(const SourceInput &source);
  llvm::Error loadUnit(const SourceInput &source);
  llvm::Error loadNative(std::vector<jit::NativeInput> files);
  void initialize();

  llvm::Expected<CompiledInput> add(Kind kind, llvm::StringRef name, llvm::StringRef text);
  llvm::Expected<Value> execute(Kind kind, llvm::StringRef name, llvm::StringRef text);
  llvm::Error run(llvm::function_ref<void()> work, const CompiledInput *input = nullptr,
                  std::string *shown = nullptr);
  void callEntries(const Step &step) const;
  llvm::Error runDestructors(llvm::function_ref<void()> finalize);
  llvm::Error destroyObjects(const Step &step);
  llvm::Error popStep();

  std::shared_ptr<Runtime> runtime;
  const Inputs inputs;
  Arguments arguments;
  Language language = Language::Cxx;
  std::vector<std::shared_ptr<Module>> linkedModules;
  std::vector<Diagnostic> diagnostics;

  /// The current one is first. Those from before a reset stay, since a thread may be running one.
  std::forward_list<std::unique_ptr<jit::Workspace>> workspaces;
  std::unique_ptr<jit::FaultGuard> guard;
  std::optional<GuardedCompiler> compiler;
  bool isOpen = false;

  std::vector<Step> steps;
  /// The steps that opening the session took, which can't be undone.
  size_t firstUserStep = 0;
  unsigned inputCount = 0;
  void (*runner)(void (*)()) = nullptr;
  const ExceptionLibrary *exceptionLibrary = nullptr;
  bool isRunning = false;
};

} // namespace hone::runtime
