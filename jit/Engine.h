// The JIT's interface to the layer above it.
#pragma once

#include "jit/Options.h"
#include "jit/Report.h"

#include "llvm/Support/Error.h"

namespace hone::jit {

class Program;
struct Services;

/// Translation units and native code that are linked together, in a namespace of their own.
/// Destroying it runs its destructors and frees its code. All members are thread-safe.
class Library {
public:
  explicit Library(std::unique_ptr<Program> program);
  ~Library();

  /// Runs the constructors, which get `main`'s arguments as they do under glibc. Call it once.
  /// Destructors run at `exit`, or when the library is destroyed if that comes first.
  void initialize(int argumentCount, char **arguments, char **environment);

  /// The address of a global function or variable, which is valid for the library's life.
  llvm::Expected<void *> lookup(llvm::StringRef mangledName);

  LibraryReport report() const;

  /// Writes what was compiled and learned to the cache. It doesn't wait for compiles in flight.
  void saveToCache();

private:
  std::unique_ptr<Program> program;
};

/// Owns the compile threads and the ORC session. It must outlive its libraries. All members are
/// thread-safe.
class Engine {
public:
  static llvm::Expected<std::unique_ptr<Engine>> create(EngineOptions options);
  ~Engine();

  llvm::Expected<std::unique_ptr<Library>> load(LibraryInputs inputs);

  /// Returns once no hot function is waiting to be optimized.
  void waitForCompiles();

  /// Ends the compile threads, so that they don't keep a process alive whose main thread has called
  /// `pthread_exit`. The program's threads do the compiling from then on.
  void releaseThreads();

private:
  explicit Engine(std::unique_ptr<Services> services);

  std::unique_ptr<Services> services;
};

} // namespace hone::jit
