// Moves one program's functions from no code to baseline code to optimized code.
#pragma once

#include "jit/Options.h"
#include "jit/tiering/FunctionState.h"
#include "jit/tiering/Lookahead.h"

#include <map>
#include <mutex>

namespace hone::jit {

class Linker;
struct Services;

class Tiers {
public:
  /// `foreground` is the worker's compiler.
  Tiers(Services &services, Compiler &foreground, Linker &linker, std::optional<CodeCache> cache);
  ~Tiers();

  /// On the worker: gives a function its first code, if it has none.
  llvm::Error start(Symbol &function);

  /// On the worker, with the scheduler paused: forgets a function's code and profile. The caller
  /// resets its slot.
  void discard(Symbol &function);
  /// Lists functions for the scheduler to compile ahead.
  void expect(llvm::ArrayRef<const Symbol *> functions) { lookahead.expect(functions); }
  /// Use it only while the scheduler is paused.
  Compiler &backgroundCompiler() { return background; }

  bool hasCachedVersions(const Symbol &function) const;
  /// Whether another compile could give its entry better code.
  bool canImprove(const FunctionState &function) const;

  /// From the hooks.
  void onHot(FunctionState &function);
  void onStale(Version &version);

  /// From the scheduler.
  void optimizeInBackground(FunctionState &function) { optimize(function, background); }
  /// Null if it was called from other code.
  FunctionState *lastBaselineCaller(const FunctionState &function) const;
  /// Unqueues a function until it has done as much work again as made it hot.
  void postpone(FunctionState &function) const;
  bool compileAhead();
  void abandonBackgroundCompile() { background.abandon(); }

  /// Stops optimizing, and returns once no compile can still change a slot that has code. Functions
  /// still get their first code. Don't call it on the worker.
  void retire();

  /// These wait for no compile.
  FunctionReport report(const Symbol &function) const;
  void saveToCache();

private:
  bool isInstrumented() const;
  /// Fills in the event's function and thread.
  void notify(const Symbol &function, CompileEvent event) const;
  llvm::Error startBaseline(FunctionState &function);
  llvm::Error startOptimized(FunctionState &function, std::optional<FunctionRecord> record);
  void restore(FunctionState &function, FunctionRecord record);

  void optimize(FunctionState &function, Compiler &compiler);
  llvm::Error optimize(Site &site, Compiler &compiler);
  llvm::Expected<VersionRecord> compile(OptimizeRequest request, Compiler &compiler);
  std::optional<Observations> observe(const Symbol &function) const;
  llvm::Expected<Version &> install(Site &site, VersionRecord record, bool isCached);

  Services &services;
  Compiler &foreground;
  Compiler background;
  Linker &linker;
  const std::optional<CodeCache> cache;
  Lookahead lookahead;
  std::atomic<bool> isRetired = false;
  /// The hooks that are inside `onHot`, and inside `onStale`.
  std::atomic<unsigned> hotHooks = 0, staleHooks = 0;

  /// Guards the list of functions, and their versions. It is never held during a compile.
  mutable std::mutex mutex;
  std::deque<FunctionState> functions;
  /// By their first address. Null stands for optimized code.
  std::map<uintptr_t, FunctionState *> codeOwners;
  uintptr_t codeEnd = 0;
  bool hasNewCode = false;
};

} // namespace hone::jit
