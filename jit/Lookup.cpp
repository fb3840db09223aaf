#include "jit/Lookup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace hone::jit {
namespace {

bool hasCxxName(const Symbol &symbol, StringRef name) {
  std::string demangled;
  // A version of a multiversioned function goes by its full name only.
  return symbol.name.starts_with("_Z") && !symbol.name.contains('.') &&
         nonMicrosoftDemangle(symbol.name, demangled, /*CanHaveLeadingDot=*/false,
                              /*ParseParams=*/name.ends_with(")") || name.ends_with(" const")) &&
         (demangled == name || withoutAbiTags(demangled) == name);
}

/// Machine code has no signature to check.
bool fits(const Symbol &symbol, const Signature &signature) {
  const Symbol &definition = definitionOf(symbol);
  return definition.kind == Symbol::Kind::External ||
         (definition.isCallable && signature.fits(definition.signature));
}

std::string describe(const Symbol *symbol) {
  const Symbol &definition = definitionOf(*symbol);
  return "'" + demangle(symbol->name) + "' is " +
         (definition.isCallable ? definition.signature.str() : "a variable");
}

} // namespace

std::string withoutAbiTags(StringRef demangled) {
  std::string plain;
  while (!demangled.empty()) {
    const auto [before, tag] = demangled.split("[abi:");
    plain += before;
    demangled = tag.split(']').second;
  }
  return plain;
}

bool isExported(const Symbol &symbol) {
  return symbol.strength > Symbol::Strength::InlineOnly && !symbol.isLocal;
}

const Symbol &definitionOf(const Symbol &symbol) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): symbols live in their table.
  return symbol.kind == Symbol::Kind::Alias ? *symbol.target : symbol;
}

SmallVector<const Symbol *, 2> findExports(const SymbolTable &table, StringRef name) {
  if (const Symbol *exact = table.find(name); exact && isExported(*exact))
    return {exact};
  SmallVector<const Symbol *, 2> named;
  for (const Symbol &symbol : table.symbols)
    if (isExported(symbol) && hasCxxName(symbol, name))
      named.push_back(&symbol);
  return named;
}

Expected<const Symbol &> findExport(const SymbolTable &table, StringRef name,
                                    const Signature *signature) {
  const SmallVector<const Symbol *, 2> named = findExports(table, name);
  if (named.empty())
    return createStringError("no definition of '" + demangle(name) + "'");

  const auto fitting = to_vector(make_filter_range(
      named, [&](const Symbol *symbol) { return !signature || fits(*symbol, *signature); }));
  if (fitting.empty())
    return createStringError("cannot call '" + demangle(name) + "' as " + signature->text + ": " +
                             join(map_range(named, describe), ", "));
  const Symbol &found = *fitting.front();
  if (any_of(fitting, [&](auto *rival) { return &definitionOf(*rival) != &definitionOf(found); }))
    return createStringError("'" + name +
                             "' is ambiguous: " + join(map_range(fitting, describe), ", "));
  if (found.isThreadLocal)
    return createStringError("'" + demangle(name) + "' is thread-local, so it has no one address");
  return found;
}

} // namespace hone::jit
