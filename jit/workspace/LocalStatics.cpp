#include "jit/workspace/LocalStatics.h"

#include <cxxabi.h>
#include <memory>

namespace hone::jit {
namespace {

using Guard = __cxxabiv1::__guard;

struct OpenStatic {
  Guard *guard;
  OpenStatic *outer;
};

/// A plain pointer, since signal handlers and exit handlers use it.
[[gnu::tls_model("initial-exec")]] thread_local OpenStatic *innermost = nullptr;

/// Code that switches stacks may finish them in any order.
void forget(const Guard *guard) {
  for (OpenStatic **link = &innermost; *link; link = &(*link)->outer)
    if ((*link)->guard == guard) {
      const std::unique_ptr<OpenStatic> finished(*link);
      *link = finished->outer;
      return;
    }
}

int acquireGuard(Guard *guard) {
  const int isFirst = abi::__cxa_guard_acquire(guard);
  if (isFirst)
    innermost = new OpenStatic{guard, innermost};
  return isFirst;
}

void releaseGuard(Guard *guard) {
  forget(guard);
  abi::__cxa_guard_release(guard);
}

void abortGuard(Guard *guard) {
  forget(guard);
  abi::__cxa_guard_abort(guard);
}

} // namespace

void addLocalStaticHooks(llvm::StringMap<void *> &symbols) {
  symbols.try_emplace("__cxa_guard_acquire", reinterpret_cast<void *>(acquireGuard));
  symbols.try_emplace("__cxa_guard_release", reinterpret_cast<void *>(releaseGuard));
  symbols.try_emplace("__cxa_guard_abort", reinterpret_cast<void *>(abortGuard));
}

size_t countOpenStatics() {
  size_t count = 0;
  for (const OpenStatic *each = innermost; each; each = each->outer)
    ++count;
  return count;
}

void abortOpenStatics(size_t kept) {
  for (size_t count = countOpenStatics(); count > kept && innermost; --count)
    abortGuard(innermost->guard);
}

} // namespace hone::jit
