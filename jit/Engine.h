// The JIT's interface to the layer above it.
#pragma once

#include "jit/Library.h"

namespace hone::native {
class Binary;
} // namespace hone::native

namespace hone::jit {

class NativeLibrary;
class Workspace;

/// Owns the compile threads and the ORC session. It must outlive its libraries. All members are
/// thread-safe.
class Engine {
public:
  static llvm::Expected<std::unique_ptr<Engine>> create(EngineOptions options);
  ~Engine();

  llvm::Expected<std::unique_ptr<Library>> load(LibraryInputs inputs);
  /// The engine must outlive these, too.
  std::unique_ptr<NativeLibrary> openNative(const native::Binary &binary);
  llvm::Expected<std::unique_ptr<Workspace>> createWorkspace(LibraryInputs inputs);

  /// Returns once no hot function is waiting to be optimized, and no specialization to be compiled.
  void waitForCompiles();

  /// The bytes that count against `EngineOptions::codeLimit`.
  uint64_t codeSize() const;

  /// Ends the compile threads, so that they don't keep a process alive whose main thread has called
  /// `pthread_exit`. The program's threads do the compiling from then on.
  void releaseThreads();

  /// Every fork calls these, except one that had begun before the first engine was made. They nest.
  static void beforeFork();
  static void afterFork(bool inChild);

private:
  explicit Engine(std::unique_ptr<Services> services);

  std::unique_ptr<Services> services;
};

} // namespace hone::jit
