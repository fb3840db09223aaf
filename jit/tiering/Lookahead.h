// Uses a spare core to compile the functions that are about to be called.
#pragma once

#include "jit/compile/Compiler.h"

#include <condition_variable>

namespace hone::jit {

/// It is told only of calls that a running function makes on every path to its return. Their code
/// is linked at the first call as usual, and an error is left for that call to find.
class Lookahead {
public:
  /// In the order of the calls.
  void expect(llvm::ArrayRef<const Symbol *> functions);

  /// On the background thread. Returns the function that it tried, or null if there was none.
  const Symbol *compileNext(Compiler &compiler, bool instrumented);

  /// The function's code, if it has been started on. If not, it now never will be.
  std::optional<BaselineCode> take(const Symbol &function);

  /// Drops code that is out of date. No compile may be under way.
  void forget(const Symbol &function);

private:
  std::mutex mutex;
  std::condition_variable finished;
  /// The latest call is on top, so that this works towards the program from the other end.
  std::vector<const Symbol *> expected;
  llvm::DenseSet<const Symbol *> claimed;
  const Symbol *current = nullptr;
  llvm::DenseMap<const Symbol *, BaselineCode> ready;
};

} // namespace hone::jit
