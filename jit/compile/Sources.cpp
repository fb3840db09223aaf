#include "jit/compile/Sources.h"

#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hone::jit {
namespace {

uint64_t startOf(const Symbol *symbol) { return reinterpret_cast<uint64_t>(symbol->address); }

bool comesFirst(const Symbol *left, const Symbol *right) { return startOf(left) < startOf(right); }

bool isIndexed(const Symbol &symbol) {
  return symbol.address && symbol.kind != Symbol::Kind::Alias &&
         (symbol.isCallable || symbol.kind == Symbol::Kind::Variable);
}

} // namespace

Sources::Sources(const Cpu &cpu, std::vector<std::unique_ptr<MemoryBuffer>> units)
    : cpu(cpu), dataLayout(Triple(sys::getProcessTriple()).computeDataLayout()),
      units(std::move(units)) {}

void Sources::indexAddresses() {
  for (const Symbol &symbol : table.symbols)
    if (isIndexed(symbol))
      byAddress.push_back(&symbol);
  sort(byAddress, comesFirst);
  indexed = true;
}

void Sources::addAddress(const Symbol &symbol) {
  if (isIndexed(symbol))
    byAddress.insert(upper_bound(byAddress, &symbol, comesFirst), &symbol);
}

void Sources::removeAddress(const Symbol &symbol) {
  const auto same = std::ranges::equal_range(byAddress, &symbol, comesFirst);
  if (const auto found = std::ranges::find(same, &symbol); found != same.end())
    byAddress.erase(found);
}

const Symbol *Sources::findByAddress(uint64_t address) const {
  if (!indexed)
    return nullptr;
  const auto after =
      partition_point(byAddress, [&](const Symbol *symbol) { return startOf(symbol) <= address; });
  if (after == byAddress.begin())
    return nullptr;
  const Symbol *symbol = after[-1];
  const Symbol *previous = after - byAddress.begin() > 1 ? after[-2] : nullptr;
  // Two functions at one address, like `memcpy` and `memmove`, may have different contracts.
  if (symbol->isCallable)
    return startOf(symbol) == address && (!previous || startOf(previous) != address) ? symbol
                                                                                     : nullptr;
  // A pointer past the end of one object can equal a pointer to the next, and yet can't stand in
  // for it. Most variables are padded to rule that out.
  const bool touchesPrevious = (previous && startOf(previous) + previous->size == address) ||
                               (symbol->mayTouchPrevious && startOf(symbol) == address);
  // Optimized code often has a table's end in place of its length.
  const bool hasOwnEnd = symbol->isNative && !symbol->mayTouchPrevious;
  return symbol->isConstant && symbol->size <= largestImportedConstant &&
                 address < startOf(symbol) + symbol->size + hasOwnEnd && !touchesPrevious
             ? symbol
             : nullptr;
}

} // namespace hone::jit
