// One version of a library: its symbols, memory, stubs and tiers.
#pragma once

#include "jit/Library.h"
#include "jit/Services.h"
#include "jit/Stubs.h"
#include "jit/link/Facade.h"
#include "jit/link/Linker.h"
#include "jit/link/ThreadDestructors.h"
#include "jit/tiering/Tiers.h"

namespace hone::jit {

class Program final : FirstCallHandler {
public:
  static llvm::Expected<std::unique_ptr<Program>> load(Services &services, LibraryInputs inputs);
  ~Program();

  /// Runs the constructors that have yet to run.
  void initialize(const Library::MainArguments &arguments);
  /// Runs the destructors and exit handlers that have yet to run.
  void finalize();

  /// The address of a symbol that the program or its host defines, or null.
  void *findOwn(llvm::StringRef name) const;
  /// The address that the program's code would get for a name, or null.
  void *find(llvm::StringRef name) const;

  /// Gives a function its first code.
  llvm::Error compile(Symbol &function);
  /// Compiles every function, and reports all the faults together.
  llvm::Error compileAll();

  /// Stops optimizing.
  void retire() { tiers->retire(); }
  /// Once retired, sends a function's calls to `code` until the destructors are about to run.
  void forward(const Symbol &function, void *code);

  LibraryReport report() const;
  void saveToCache() { tiers->saveToCache(); }

  Sources sources;

private:
  friend class Loader;
  friend class NativeLibrary;
  friend class Workspace;

  Program(Services &services, LibraryInputs &inputs, const Cpu &cpu);

  /// Which of the process's names the dynamic linker is asked for.
  enum class Process { Whole, CompilerSupport, Nothing };
  llvm::Error createLinker(Process visible);
  /// Empty without a cache. Call it before the units are read, which may rewrite them.
  CacheKeyBuilder hashUnits() const;
  CacheKey keyFor(CacheKeyBuilder units, llvm::StringRef purpose) const;
  void createTiers(const CacheKeyBuilder &units);

  void *onFirstCall(uintptr_t resolver) override;
  /// The code that a first call goes on to.
  llvm::Expected<void *> enter(Symbol &function);
  [[noreturn]] void failCall(const Symbol &function, const std::string &cause) const;
  void *stubOf(const Symbol &function) const;
  llvm::Error start(Symbol &function);
  void stopForwarding();
  void *findImport(llvm::StringRef name) const;
  void *findSubstitute(llvm::StringRef name);

  Services &services;
  /// The host's symbols, and those that a C runtime would define.
  llvm::StringMap<void *> givenSymbols;
  decltype(LibraryInputs::imports) imports;
  std::atomic<bool> isLoading = true;

  // Each of these is destroyed before those that it uses.
  Compiler compiler;
  NativeFiles native;
  std::vector<Facade> facades;
  std::unique_ptr<Arena> arena;
  std::optional<ThreadDestructors> threadDestructors;
  std::unique_ptr<Linker> linker;
  std::optional<Tiers> tiers;

  char *stubs = nullptr;
  void **slots = nullptr;
  /// For each stub. Padding has none.
  std::vector<Symbol *> stubOwners;
  /// What each forwarded slot held before. Only the worker uses it.
  llvm::DenseMap<void **, void *> forwarded;
};

} // namespace hone::jit
