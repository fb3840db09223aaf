// Which code has to go when a symbol's definition changes.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <mutex>

namespace hone::jit {

struct Symbol;

/// Code depends on each symbol that it or an inlined callee names, since it may hold that symbol's
/// address, body or value. All members are thread-safe.
class Dependents {
public:
  using Functions = llvm::SmallPtrSet<const Symbol *, 2>;

  void add(const Symbol &used, const Symbol &function) {
    const std::lock_guard lock(mutex);
    users[&used].insert(&function);
  }

  Functions take(const Symbol &used) {
    const std::lock_guard lock(mutex);
    const auto found = users.find(&used);
    return found == users.end() ? Functions() : std::exchange(found->second, {});
  }

private:
  std::mutex mutex;
  llvm::DenseMap<const Symbol *, Functions> users;
};

} // namespace hone::jit
