// The limit on the machine code that an engine holds.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace hone::jit {

/// All members are thread-safe.
class CodeBudget {
public:
  /// While one exists, its thread may go past the limit. A first call has no way to fail.
  class Overdraft {
  public:
    Overdraft() : outer(std::exchange(isOverdrawing, true)) {}
    Overdraft(const Overdraft &) = delete;
    ~Overdraft() { isOverdrawing = outer; }

  private:
    bool outer;
  };

  explicit CodeBudget(uint64_t limit) : limit(limit) {}

  /// Takes nothing if it returns false.
  bool take(uint64_t bytes) {
    for (uint64_t before = taken; isOverdrawing || before + bytes <= limit;)
      if (taken.compare_exchange_weak(before, before + bytes))
        return true;
    return false;
  }
  void giveBack(uint64_t bytes) { taken -= bytes; }
  uint64_t used() const { return taken; }

  const uint64_t limit;

private:
  static inline thread_local bool isOverdrawing = false;
  std::atomic<uint64_t> taken = 0;
};

} // namespace hone::jit
