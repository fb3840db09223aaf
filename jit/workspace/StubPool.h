// Stubs for functions that arrive one at a time.
#pragma once

#include "jit/Stubs.h"
#include "jit/SymbolTable.h"

#include <forward_list>

namespace hone::jit {

class Arena;

/// Writes stubs a page at a time. Use it where the arena may be used.
class StubPool {
public:
  /// Gives the code that a first call goes on to.
  using Enter = std::function<void *(Symbol &)>;

  struct Stub {
    void *address = nullptr;
    void **slot = nullptr;
  };

  StubPool(Arena &arena, Enter enter) : arena(arena), enter(std::move(enter)) {}

  /// The same stub each time. A new one's slot leads to `enter`.
  llvm::Expected<Stub> require(Symbol &function);
  /// Null members if it has none.
  Stub find(const Symbol &function) const { return stubs.lookup(&function); }

private:
  static constexpr size_t stubsPerTable = 256;

  struct Table final : FirstCallHandler {
    Table(const Enter &enter, char *code, void **slots) : enter(enter), code(code), slots(slots) {}
    void *onFirstCall(uintptr_t resolver) override;

    const Enter &enter;
    char *code;
    void **slots;
    std::array<Symbol *, stubsPerTable> owners{};
    size_t used = sharedStubCount;
  };

  llvm::Error addTable();

  Arena &arena;
  const Enter enter;
  std::forward_list<Table> tables;
  llvm::DenseMap<const Symbol *, Stub> stubs;
};

} // namespace hone::jit
