#include "jit/SymbolTable.h"

#include "jit/Signature.h"
#include "jit/link/NamedSections.h"
#include "passes/BindFMV.h"
#include "passes/InlineAssembly.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ModuleSymbolTable.h"

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = Symbol::Kind;
using Strength = Symbol::Strength;

constexpr StringLiteral localMarker = ".hone.";
constexpr uint64_t farSize = 1 << 20;

Strength strengthOf(const GlobalValue &global) {
  if (global.isDeclaration())
    return Strength::Undefined;
  if (global.hasAvailableExternallyLinkage())
    return Strength::InlineOnly;
  if (global.hasCommonLinkage())
    return Strength::Common;
  return global.isWeakForLinker() ? Strength::Weak : Strength::Strong;
}

/// Whether inline assembly may depend on what the unit's own assembly has told the assembler.
bool definesAssemblerState(const Module &module) {
  return any_of(std::array{".macro", ".set", ".equ", ".include"}, [&](StringRef directive) {
    return StringRef(module.getModuleInlineAsm()).contains(directive);
  });
}

void describeVariable(Symbol &symbol, const GlobalVariable &variable, bool mayBeFar) {
  symbol.isConstant = variable.isConstant();
  symbol.isZero = variable.getInitializer()->isNullValue();
  if (variable.hasAvailableExternallyLinkage())
    symbol.kind = Kind::External;
  else if (variable.isThreadLocal())
    symbol.kind = Kind::ThreadLocal;
  else if (mayBeFar && symbol.size >= farSize && !variable.hasSection() && symbol.isZero)
    symbol.kind = Kind::FarVariable;
  else
    symbol.kind = Kind::Variable;
}

} // namespace

std::string Symbol::objectName(StringRef suffix) const {
  return (name + suffix + (revision ? localMarker + "revision." + Twine(revision) : Twine())).str();
}

SmallString<128> linkName(const GlobalValue &global, unsigned unit) {
  SmallString<128> name = GlobalValue::dropLLVMManglingEscape(global.getName());
  if (global.hasLocalLinkage())
    (localMarker + Twine(unit)).toVector(name);
  return name;
}

StringRef sourceName(StringRef linkName) { return linkName.split(localMarker).first; }

Symbol &SymbolTable::of(const GlobalValue &global, unsigned unit) const {
  return *find(linkName(global, unit));
}

bool SymbolTable::prevails(const GlobalValue &global, unsigned unit) const {
  const Symbol &symbol = of(global, unit);
  return symbol.unit == unit && symbol.kind != Kind::External && !global.isDeclarationForLinker();
}

std::vector<const Symbol *> SymbolTable::all() const {
  const auto pointers = make_pointer_range(symbols);
  return {pointers.begin(), pointers.end()};
}

Symbol &SymbolTable::insert(StringRef name, unsigned unit) {
  auto [entry, isNew] = byName.try_emplace(name);
  if (isNew) {
    entry->second = &symbols.emplace_back();
    entry->second->name = entry->first();
    entry->second->unit = unit;
  }
  return *entry->second;
}

Expected<bool> SymbolTable::claim(Symbol &symbol, Strength strength, uint64_t size,
                                  StringRef origin) {
  if (onOffer)
    onOffer(symbol, strength);
  if (strength == Strength::Strong && symbol.strength == Strength::Strong)
    return createStringError("duplicate symbol '" + demangle(symbol.name) + "', in " +
                             nativeOrigins.lookup_or(&symbol, StringRef(unitNames[symbol.unit])) +
                             " and in " + origin);
  const bool isLargerCommon =
      strength == Strength::Common && symbol.strength == strength && size > symbol.size;
  if (strength <= symbol.strength && !isLargerCommon)
    return false;
  symbol.strength = strength;
  symbol.size = size;
  symbol.bodyName = {};
  symbol.target = nullptr;
  symbol.kind = Kind::External;
  return true;
}

Error SymbolTable::addUnit(Module &module, unsigned unit, const passes::CpuModel &cpu,
                           function_ref<Error(Function &)> materialize) {
  for (GlobalValue &global : module.global_values())
    if (!global.getName().starts_with("llvm."))
      if (Error error = add(global, unit, cpu, materialize))
        return error;
  if (definesAssemblerState(module))
    for (Function &function : module) {
      if (function.isDeclaration() || !prevails(function, unit))
        continue;
      if (Error error = materialize(function))
        return error;
      if (!passes::findInlineAssembly(function).empty())
        of(function, unit).kind = Kind::PinnedFunction;
    }
  return addAssembly(module, unit);
}

Error SymbolTable::add(GlobalValue &global, unsigned unit, const passes::CpuModel &cpu,
                       function_ref<Error(Function &)> materialize) {
  const DataLayout &dataLayout = global.getDataLayout();
  Symbol &symbol = insert(linkName(global, unit), unit);
  symbol.isRequired |= !global.hasExternalWeakLinkage();
  symbol.isHidden |= global.hasHiddenVisibility();
  symbol.isLocal = global.hasLocalLinkage();
  if (symbol.strength == Strength::Undefined) {
    symbol.isCallable = global.getValueType()->isFunctionTy();
    symbol.isThreadLocal = global.isThreadLocal();
  }

  auto *variable = dyn_cast<GlobalVariable>(&global);
  const uint64_t size = variable && variable->hasInitializer()
                            ? dataLayout.getTypeAllocSize(global.getValueType()).getKnownMinValue()
                            : 0;
  Expected<bool> claimed = claim(symbol, strengthOf(global), size, unitNames[unit]);
  if (!claimed || !*claimed)
    return claimed.takeError();
  symbol.unit = unit;
  symbol.isCallable = global.getValueType()->isFunctionTy();
  symbol.isThreadLocal = global.isThreadLocal();
  // The table outlives the module, so it borrows the name from its own key.
  const StringRef key = symbol.isLocal ? symbol.name.rsplit(localMarker).first : symbol.name;
  symbol.bodyName = key == global.getName() ? key : names.save(global.getName());
  if (symbol.isCallable)
    symbol.signature = names.save(Signature::describe(global));

  if (variable) {
    symbol.alignment = dataLayout.getPreferredAlign(variable);
    // An alias has to be in the same object as its variable.
    describeVariable(symbol, *variable, none_of(variable->users(), IsaPred<GlobalAlias>));
  } else if (auto *function = dyn_cast<Function>(&global)) {
    symbol.alignment = function->getAlign().valueOrOne();
    symbol.structureSizes = 0;
    for (const AttributeSet &parameter : function->getAttributes())
      for (Type *type : {parameter.getStructRetType(), parameter.getByValType()})
        if (type)
          symbol.structureSizes = hash_combine(
              symbol.structureSizes, dataLayout.getTypeAllocSize(type).getKnownMinValue());
    if (symbol.strength != Strength::InlineOnly)
      symbol.kind = hasBoundSymbols(function->getSection()) || function->hasPrefixData()
                        ? Kind::PinnedFunction
                        : Kind::Function;
  } else if (auto *alias = dyn_cast<GlobalAlias>(&global)) {
    APInt offset(64, 0);
    auto *target = dyn_cast<GlobalValue>(
        alias->getAliasee()->stripAndAccumulateConstantOffsets(dataLayout, offset, true));
    if (!target || (isa<Function>(target) && !offset.isZero()))
      return createStringError("alias '" + demangle(global.getName()) +
                               "' has an unsupported target");
    symbol.kind = Kind::Alias;
    symbol.target = &insert(linkName(*target, unit), unit);
    symbol.offset = offset.getSExtValue();
    if (isa<Function>(target) && target->isInterposable())
      aliasedBodies[&symbol] = names.save(target->getName());
  } else {
    Function *resolver = cast<GlobalIFunc>(global).getResolverFunction();
    if (!resolver)
      return createStringError("ifunc '" + demangle(global.getName()) + "' has no resolver");
    if (Error error = materialize(*resolver))
      return error;
    Function *version = passes::evaluateResolver(*resolver, cpu);
    symbol.kind = version ? Kind::Alias : Kind::Indirect;
    symbol.target = &insert(linkName(version ? *version : *resolver, unit), unit);
    if (version)
      bindings.push_back({global.getName().rsplit(".ifunc").first.str(), version->getName().str(),
                          passes::explainBinding(*resolver, *version)});
  }
  return Error::success();
}

Error SymbolTable::addAssembly(const Module &module, unsigned unit) {
  Error errors = Error::success();
  ModuleSymbolTable::CollectAsmSymbols(module, [&](StringRef name, uint32_t flags) {
    using Flags = object::BasicSymbolRef;
    const GlobalValue *global = module.getNamedValue(name);
    if ((flags & Flags::SF_Undefined) || (global && !global->isDeclaration()))
      return;
    // C code can use a label that its own unit's assembly keeps local.
    if (!(flags & Flags::SF_Global) && global)
      assemblyLocals.push_back(name.str());
    if ((flags & Flags::SF_Global) || global)
      errors =
          joinErrors(std::move(errors), addNative(name, unitNames[unit], flags & Flags::SF_Weak));
  });
  return errors;
}

Error SymbolTable::addNative(StringRef name, StringRef origin, bool isWeak) {
  Symbol &symbol = insert(name, 0);
  Expected<bool> claimed = claim(symbol, isWeak ? Strength::Weak : Strength::Strong, 0, origin);
  if (claimed && *claimed)
    nativeOrigins[&symbol] = names.save(origin);
  return claimed.takeError();
}

Error SymbolTable::resolveAliases() {
  for (auto [alias, body] : aliasedBodies)
    if (Symbol &symbol = *find(alias->name); symbol.kind == Kind::Alias)
      if (symbol.target->kind == Kind::External || symbol.target->unit != symbol.unit) {
        symbol.kind = Kind::Function;
        symbol.bodyName = body;
      }
  for (Symbol &symbol : symbols)
    if (Error error = resolveAlias(symbol))
      return error;
  return Error::success();
}

Error SymbolTable::resolveAlias(Symbol &symbol) const {
  for (size_t steps = 0; symbol.kind == Kind::Alias && symbol.target->kind == Kind::Alias;
       ++steps) {
    if (steps == symbols.size())
      return createStringError("alias '" + demangle(symbol.name) + "' names itself");
    symbol.offset += symbol.target->offset;
    symbol.target = symbol.target->target;
  }
  return Error::success();
}

} // namespace hone::jit
