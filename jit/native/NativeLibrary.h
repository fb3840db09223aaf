// A binary from `hone cc` as a library of the engine's: its first tier was compiled ahead of time.
#pragma once

#include "jit/Cpu.h"
#include "jit/Library.h"
#include "jit/native/NativeTier.h"
#include "jit/native/Survey.h"
#include "jit/workspace/StubPool.h"

namespace hone::jit {

/// Nothing is compiled on the host's threads, except under `Tiering::Stress`. Destroy it only once
/// no thread can be in its code. All members are thread-safe.
class NativeLibrary {
public:
  /// Only copies from the binary, so it may be called under a lock.
  NativeLibrary(Services &services, const native::Binary &binary);
  ~NativeLibrary();

  /// Reads the IR's symbols and installs the code that the cache has, unless that has been done.
  llvm::Error load();
  /// Null until it has loaded.
  Library *library() const { return loaded; }

  /// Once it has loaded: looks for hot code, and has it profiled. Returns when to do so again.
  std::optional<Clock::duration> step();

  /// Sends the binary back to its own code for good. It waits for no compile.
  void close() { image.close(); }
  /// Stops optimizing, and waits for the compile that is under way to give up.
  void retire();

  const std::string &path() const { return image.path; }

private:
  llvm::Error link(const llvm::StringMap<void *> &libraryCalls);
  llvm::Error createStubs();
  void redirectAtOnce();
  Survey::Status statusOf(size_t site) const;
  std::vector<Survey::Finding> look();
  bool start(Symbol &function);
  void profile(Symbol &function, uint64_t workPerCall);

  Services &services;
  Image image;
  std::atomic<Library *> loaded = nullptr;

  // Only the worker changes the rest.
  Cpu cpu;
  Survey survey{image};
  bool isRetired = false;
  Clock::time_point lastSaved = Clock::now();
  /// The function that stands for each site, or null.
  std::vector<Symbol *> functions;
  llvm::DenseSet<const Symbol *> failed;
  std::deque<NativeTier> tiers;
  std::optional<StubPool> stubs, fallbacks;
  Program *program = nullptr;
  std::unique_ptr<Library> owner;
};

} // namespace hone::jit
