#include "jit/tiering/Lookahead.h"

using namespace llvm;

namespace hone::jit {

void Lookahead::expect(ArrayRef<const Symbol *> functions) {
  const std::lock_guard lock(mutex);
  append_range(expected, functions);
}

const Symbol *Lookahead::compileNext(Compiler &compiler, bool instrumented) {
  std::unique_lock lock(mutex);
  for (; !current; expected.pop_back()) {
    if (expected.empty())
      return nullptr;
    if (!expected.back()->state && claimed.insert(expected.back()).second)
      current = expected.back();
  }
  lock.unlock();
  std::optional<BaselineCode> code =
      expectedToOptional(compiler.compileBaseline(*current, instrumented));
  lock.lock();
  if (code) {
    append_range(expected, code->certainCallees);
    code->certainCallees.clear();
    ready[current] = std::move(*code);
  }
  finished.notify_all();
  return std::exchange(current, nullptr);
}

std::optional<BaselineCode> Lookahead::take(const Symbol &function) {
  std::unique_lock lock(mutex);
  claimed.insert(&function);
  finished.wait(lock, [&] { return current != &function; });
  const auto found = ready.find(&function);
  if (found == ready.end())
    return std::nullopt;
  BaselineCode code = std::move(found->second);
  ready.erase(found);
  return code;
}

void Lookahead::forget(const Symbol &function) {
  const std::lock_guard lock(mutex);
  erase(expected, &function);
  ready.erase(&function);
}

} // namespace hone::jit
