// The functions that have got hot, and which compile would help most.
#pragma once

#include "jit/tiering/FunctionState.h"

namespace hone::jit {

/// Ranks by recent work. A small function's work is credited to its caller, which would inline it:
/// in C++, most hot functions are wrappers that nothing calls once their callers are optimized.
class HotList {
public:
  /// The function stays `isQueued` for as long as it is listed.
  void add(FunctionState &function);

  /// The function to compile next, now `isQueued` and unlisted, or null. It need not have been
  /// listed. Functions that have cooled are dropped, and come back if they get hot again.
  FunctionState *takeHottest();

  void removeIf(llvm::function_ref<bool(const FunctionState &)> shouldRemove);

private:
  struct Entry {
    FunctionState *function;
    uint64_t lastWork = 0;
    double heat = 0;
  };

  void update();

  std::vector<Entry> entries;
  Clock::time_point lastUpdate;
};

} // namespace hone::jit
