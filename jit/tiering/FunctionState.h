// All that the JIT knows of a function that has been called.
#pragma once

#include "jit/Clock.h"
#include "jit/cache/CodeCache.h"
#include "jit/tiering/SampleRing.h"

namespace hone::jit {

struct FunctionState;
struct Site;
class Tiers;

/// Optimized code for a site. It lives until the library is unloaded.
struct Version {
  Site &site;
  VersionRecord record;
  void *entry = nullptr;
  /// Indexed by `passes::VersionWord`.
  uint64_t *words = nullptr;
  bool isCached = false;
  Clock::time_point installed;
  /// The inputs that it was made for.
  std::vector<passes::Sample> samples;
};

/// A function's entry, or one of its loops.
struct Site {
  FunctionState *function = nullptr;
  unsigned index = 0;
  int64_t *countdown = nullptr;
  /// What the countdown last started from.
  std::atomic<int64_t> period = 0;
  /// Passes through baseline code since the site last got new code, and in all.
  std::atomic<uint64_t> recentPasses = 0, totalPasses = 0;
  SampleRing inputs;
  /// Where the site's current code is kept: the stub's slot, or `continuation`.
  void **code = nullptr;
  void *continuation = nullptr;
  /// Set when guards inside its code keep failing, so that it needs a new profile.
  std::atomic<bool> isStale = false;

  /// Each version passes the calls that fail its guards to the next, and the last to baseline code.
  /// Changed under the `Tiers`' lock.
  std::vector<Version *> chain;
  /// In this run.
  std::atomic<unsigned> compileCount = 0;
  /// Whether an earlier run specialized it on a value that couldn't be kept.
  bool isEager = false;

  const passes::SiteLayout &layout() const;
  /// Includes the passes that the hook hasn't been told of yet.
  uint64_t passesSinceRestart() const;
};

struct FunctionState {
  FunctionState(Tiers &tiers, Symbol &symbol) : tiers(tiers), symbol(symbol) {}

  /// Connects the function to its baseline code's words.
  void attach(uint64_t *words);
  /// Roughly the instructions that it ran in baseline code, since its sites' restarts or in all.
  uint64_t recentWork() const;
  uint64_t totalWork() const;
  /// Forgets how hot a site and the loops in it were, and samples them often again.
  void restart(const Site &site);
  /// The code for the calls that no version takes.
  void *fallback() const;
  passes::FunctionProfile profile() const;
  llvm::ArrayRef<uint64_t> counters() const;

  Tiers &tiers;
  Symbol &symbol;
  BaselineCode baseline;
  void *baselineEntry = nullptr;
  double baselineSeconds = 0;
  uint64_t *words = nullptr;
  std::deque<Site> sites;
  SampleRing probes;

  /// The hook's running estimate of `recentWork`, and the values of it at which it acts.
  std::atomic<uint64_t> work = 0, nextProbeSample = 0, threshold = 0;
  /// The most work that a call has done, on average, before the function got new code.
  std::atomic<uint64_t> workPerCall = 0;

  /// An estimate of all that its native tier has done.
  std::atomic<uint64_t> nativeWork = 0;

  /// The return address of the latest call that was sampled.
  std::atomic<uintptr_t> lastCaller = 0;

  /// Set once the symbol's stub belongs to other code. This code may still be running.
  std::atomic<bool> isDiscarded = false;

  /// For the scheduler.
  std::atomic<bool> isQueued = false, wasInlined = false;
  std::atomic<uint64_t> workWhenPostponed = 0;
  FunctionState *nextQueued = nullptr;

  /// Changed under the `Tiers`' lock.
  std::deque<Version> versions;
  std::string failure;
};

} // namespace hone::jit
