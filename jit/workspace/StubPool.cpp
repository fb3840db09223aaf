#include "jit/workspace/StubPool.h"

#include "jit/link/Arena.h"

using namespace llvm;

namespace hone::jit {

void *StubPool::Table::onFirstCall(uintptr_t resolver) {
  return enter(*owners[(resolver - reinterpret_cast<uintptr_t>(code)) / stubSize]);
}

Error StubPool::addTable() {
  std::array<char, stubsPerTable * stubSize> bytes;
  char *code = nullptr, *slots = nullptr;
  if (Error error =
          joinErrors(arena.allocateCode(bytes.size(), Align(64)).moveInto(code),
                     arena.allocateData(stubsPerTable * sizeof(void *), Align(64)).moveInto(slots)))
    return error;
  Table &table = tables.emplace_front(enter, code, reinterpret_cast<void **>(slots));
  writeStubs(bytes, reinterpret_cast<uintptr_t>(code), table.slots, table);
  Error error = arena.write(code, bytes);
  if (error)
    tables.pop_front();
  return error;
}

Expected<StubPool::Stub> StubPool::require(Symbol &function) {
  if (const Stub existing = find(function); existing.address)
    return existing;
  while (true) {
    if (tables.empty() || tables.front().used == stubsPerTable)
      if (Error error = addTable())
        return error;
    Table &table = tables.front();
    const size_t index = table.used++;
    char *address = table.code + index * stubSize;
    if (!isAddrAligned(function.alignment, address))
      continue;
    table.owners[index] = &function;
    table.slots[index] = resolverOf(address);
    return stubs[&function] = {address, &table.slots[index]};
  }
}

} // namespace hone::jit
