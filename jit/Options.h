// What a client tells the engine, as plain data.
#pragma once

#include "jit/Report.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace hone::jit {

class CacheStore;

enum class Tiering { Adaptive, Baseline, Optimized, Stress };

/// A compile that has ended, or code that came from the cache instead.
struct CompileEvent {
  enum class Thread { Worker, Scheduler, JobQueue };

  /// Mangled.
  llvm::StringRef function = {};
  Tier tier = Tier::Uncompiled;
  double seconds = 0;
  /// Empty unless an optimizing compile failed.
  llvm::StringRef failure = {};
  Thread thread = Thread::Worker;
  bool isCached = false;
  /// Whether the function has yet to be called. Another event comes when it is.
  bool isAhead = false;
  /// Of code that tiering has optimized, and otherwise null.
  const VersionReport *version = nullptr;
};

struct EngineOptions {
  Tiering tiering = Tiering::Adaptive;
  /// The CPU to behave as. Empty means the host's.
  std::string cpu;
  /// Counts each guard's hits and misses for the report, at a small cost in speed.
  bool countGuards = false;
  /// Installs signal handlers that turn a crash in LLVM's bitcode reader into an error.
  bool catchReaderCrashes = false;
  /// Installs signal handlers that print a backtrace when the process crashes.
  bool crashBacktrace = false;
  /// Tells Linux perf of all the code that the process links from now on.
  bool perf = false;
  /// Says of a mangled name whether reports are to have that function's IR. If it is set, no code
  /// comes from the cache, which has no IR.
  std::function<bool(llvm::StringRef)> keepsIr;
  /// The first optimizes hot code, and the second compiles the specializations that a host asks
  /// for. Without them, the thread that causes such a compile waits for it.
  unsigned backgroundThreads = 2;
  /// In bytes of code and constants. Past it, only first calls get code.
  uint64_t codeLimit = UINT64_MAX;
  /// Runs on a compile thread, so it must not call into the engine or its libraries.
  std::function<void(const CompileEvent &)> onEvent;
  /// Where machine code and profiles are kept between runs. May be null.
  std::shared_ptr<CacheStore> cache;
  /// Runs on the calling thread when a first call has no code to go to. The process aborts if it
  /// returns. Without one, the message goes to stderr first.
  std::function<void(const std::string &function, const std::string &cause)> onFailedCall;
};

/// A file of machine code to link against.
struct NativeInput {
  enum class Kind { Object, Archive, SharedLibrary };
  Kind kind;
  std::string path;
  /// Whether every program gets it. Such a file yields to what the process has already loaded.
  bool implicit = false;
};

struct LibraryInputs {
  /// The bitcode of each translation unit. Messages call it by the buffer's identifier.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> units;
  /// In link order, the compiler's and the C library's own archives included.
  std::vector<NativeInput> native;
  /// The host's definitions, which come before those of archives, libraries and the process.
  llvm::StringMap<void *> hostSymbols;
  /// Each gives the address of a symbol in another library, or null. They come next, in order, and
  /// are used only during the load.
  std::vector<std::function<void *(llvm::StringRef)>> imports;
  /// Without this, the process provides only what compilers call unasked.
  bool seesProcess = true;
  /// Code that is likely to call the library, which is placed near it. May be null.
  const void *caller = nullptr;
  /// Lets libraries that are opened later see every global symbol, as `-rdynamic` does.
  bool exportAll = false;
  /// Whether the process exists to run it, so that its `malloc` is to be everyone's.
  bool isProgram = false;
  /// Compiles every function at load, so that no first call can fail.
  bool strict = false;
};

} // namespace hone::jit
