// One loaded library: its symbols, memory, stubs and tiers.
#pragma once

#include "jit/Services.h"
#include "jit/Stubs.h"
#include "jit/link/Facade.h"
#include "jit/link/Linker.h"
#include "jit/tiering/Tiers.h"

namespace hone::jit {

class Program final : FirstCallHandler {
public:
  static llvm::Expected<std::unique_ptr<Program>> load(Services &services, LibraryInputs inputs);
  ~Program();

  void initialize(int argumentCount, char **arguments, char **environment);
  llvm::Expected<void *> lookup(llvm::StringRef name);
  LibraryReport report() const;
  void saveToCache() { tiers->saveToCache(); }

private:
  friend class Loader;

  Program(Services &services, LibraryInputs &inputs);

  void *onFirstCall(uintptr_t resolver) override;
  [[noreturn]] void failCall(const Symbol &function, const std::string &cause) const;
  void *stubOf(const Symbol &function) const;
  void *findOwn(llvm::StringRef name) const;
  void *findSubstitute(llvm::StringRef name);

  Services &services;
  /// The host's symbols, and those that a C runtime would define.
  llvm::StringMap<void *> givenSymbols;
  std::atomic<bool> isLoading = true;

  // Each of these is destroyed before those that it uses.
  Sources sources;
  Compiler compiler;
  NativeFiles native;
  std::vector<Facade> facades;
  std::unique_ptr<Arena> arena;
  std::unique_ptr<Linker> linker;
  std::optional<Tiers> tiers;

  char *stubs = nullptr;
  void **slots = nullptr;
  /// For each stub. Padding has none.
  std::vector<Symbol *> stubOwners;
  std::vector<void *> destructors;
};

} // namespace hone::jit
