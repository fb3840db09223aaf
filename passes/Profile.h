// What baseline code records, as plain data that the passes and the JIT share.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <vector>

namespace hone::passes {

/// A place where baseline code counts down and then calls `sampleHook`: the function's entry,
/// which is site 0, or a loop's header. Parents come before their children.
struct SiteLayout {
  uint32_t parent = 0;
  /// Roughly the instructions that run each time that it is passed, inner loops aside.
  uint32_t weight = 0;
  /// How many words at the start of the hook's frame are values worth sampling.
  uint32_t inputCount = 0;
  /// Whether optimized code can take over from here.
  uint32_t canEnter = 0;
};

/// Describes the array of 64-bit words that a function's baseline code writes to. It holds two
/// words for each site, then the branch counters, then the latest value of each probe.
struct ProfileLayout {
  std::vector<SiteLayout> sites;
  uint32_t counterCount = 0;
  uint32_t probeCount = 0;
  /// The prepared function's number of instructions.
  uint32_t size = 0;

  static constexpr size_t wordsPerSite = 2;
  size_t firstCounter() const { return sites.size() * wordsPerSite; }
  size_t firstProbe() const { return firstCounter() + counterCount; }
  size_t wordCount() const { return firstProbe() + probeCount; }
};

/// A probe's word until the program first writes it. A narrower value leaves the rest of it.
inline constexpr uint64_t unobserved = 0x8badf00d5ca1ab1e;

/// One word for each input or probe, all seen at one moment.
using Sample = std::vector<uint64_t>;

struct FunctionProfile {
  std::vector<uint64_t> counters;
  std::vector<Sample> probeSamples;
  /// For each site.
  std::vector<std::vector<Sample>> inputSamples;
};

/// `i32 (ptr siteWords, ptr frame)`. At a loop it may run the loop's continuation, and then
/// returns the number of the exit taken, from 1. Otherwise it returns 0.
inline constexpr llvm::StringLiteral sampleHook = "hone.sample";

/// `void (ptr state, i64 cost)`: a guard inside optimized code failed.
inline constexpr llvm::StringLiteral missHook = "hone.miss";

/// The words of the array that belongs to one version of optimized code.
enum VersionWord : unsigned {
  /// The code that takes the calls which fail the guards on entry.
  NextVersion,
  /// `missHook` is called only while this is positive.
  Patience,
  /// For the JIT's use.
  VersionOwner,
  Misses,
  /// Roughly the instructions that the version has run. It is counted along with the guards.
  Work,
  /// One word for each variant.
  FirstHits,
};

} // namespace hone::passes
