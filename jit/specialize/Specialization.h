// The code for one recipe, in memory of its own, so that it can be freed before its library is.
#pragma once

#include "jit/Program.h"
#include "jit/specialize/Recipe.h"

namespace hone::jit {

/// All members are thread-safe.
class Specialization final : FirstCallHandler {
public:
  /// Calls go to `generic` until there is code, and whenever their arguments aren't the recipe's.
  static llvm::Expected<std::unique_ptr<Specialization>> create(Services &services, Recipe recipe,
                                                                void *generic);
  ~Specialization();

  /// Starts a compile from this version of the library, unless it has seen as new a one. No call
  /// that begins afterwards runs code from an older version.
  void follow(Program &program, size_t version);

  /// Waits for that compile, and gives its outcome.
  llvm::Error wait();

  /// Its latest code, which lives as long as it does. Null until there is some.
  const CodeReport *code() const { return latest; }

  void *address() const { return stub; }

  const Recipe recipe;

private:
  struct Installed {
    std::unique_ptr<Linker> linker;
    std::string ir;
    CodeReport report;
  };

  Specialization(Services &services, Recipe recipe, void *generic);

  void *onFirstCall(uintptr_t) override { return generic; }
  llvm::Error createStub();
  void compile(Program &program, Toolchain &toolchain);
  llvm::Error install(Program &program, Code code);

  Services &services;
  void *const generic;
  void *stub = nullptr;
  void **slot = nullptr;

  // Only its job uses these.
  std::unique_ptr<Arena> arena;
  NativeFiles noFiles;
  /// One for each version, since old code may be on a stack.
  std::deque<Installed> installed;
  std::atomic<const CodeReport *> latest = nullptr;

  /// Held while a job is started or waited for.
  std::mutex mutex;
  size_t followedVersion = 0;
  std::string failure;
};

} // namespace hone::jit
