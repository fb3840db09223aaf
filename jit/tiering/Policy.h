// When to optimize, what, and when to give up.
#pragma once

#include "jit/Options.h"
#include "jit/tiering/FunctionState.h"

namespace hone::jit {

/// The most times in one run that a site is compiled. The last time, it guards nothing on entry.
inline constexpr unsigned maximumCompiles = 5;

bool hasSpareCore();

/// The baseline work after which a function is next worth compiling.
uint64_t hotThreshold(const FunctionState &function, Tiering tiering);

/// The cycles that a version may spend behind failed guards before it is profiled again.
int64_t patience(const Site &site, Tiering tiering);

/// The work that it takes to see which of a function's arguments vary, within reason.
uint64_t workToSample(uint64_t workPerCall);

/// Whether a call does so much that inlining it would gain nothing.
bool isHeavy(uint64_t workPerCall);

/// Optimized loops do their work unseen, so this never falls.
uint64_t workPerCall(const FunctionState &function);

/// What a site has done of late. Parents come before their children.
struct SiteActivity {
  uint32_t parent;
  uint64_t passes, work;
  bool isOpen;
};

/// Makes each site's work include that of the sites inside it.
void addInnerWork(llvm::MutableArrayRef<SiteActivity> sites);

/// Whether another compile could give a site better code.
bool isOpen(const Site &site);

/// The site whose code would take over most of a hot function's recent work, soon. It may be null.
Site *chooseSite(FunctionState &function);
std::optional<size_t> chooseSite(llvm::ArrayRef<SiteActivity> sites);

/// Whether a site needs new code before its last version has paid for its compile.
bool diedYoung(const Site &site);

/// Keeps the next version from being specialized on the inputs that have changed since the last.
void hideChangedInputs(const Site &site, std::vector<passes::Sample> &samples);

} // namespace hone::jit
