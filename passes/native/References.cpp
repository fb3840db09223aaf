#include "passes/native/References.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace hone::passes {
namespace {

using Kind = native::Reference::Kind;

/// As under -fno-semantic-interposition, where the code generator goes around the name.
bool bypassesName(const GlobalValue &global) {
  const Module &module = *global.getParent();
  return global.isDSOLocal() && global.canBenefitFromLocalAlias() &&
         module.getPICLevel() != PICLevel::NotPIC && module.getPIELevel() == PIELevel::Default;
}

/// LLVM goes through the procedure linkage table only for a symbol that it takes to be foreign, so
/// this declares the same one again.
Constant &callTarget(GlobalValue &function) {
  const std::string name = ("\1" + GlobalValue::dropLLVMManglingEscape(function.getName())).str();
  FunctionCallee twin = function.getParent()->getOrInsertFunction(
      name, FunctionType::get(Type::getVoidTy(function.getContext()), false));
  return *DSOLocalEquivalent::get(cast<GlobalValue>(twin.getCallee()));
}

} // namespace

Constant &ownAddress(GlobalValue &object) {
  if (object.hasLocalLinkage())
    return object;
  return *GlobalAlias::create(GlobalValue::PrivateLinkage, "hone.own", &object);
}

Constant &addressWord(GlobalValue &global) {
  // The code generator replaces a word of this form with the linker's own.
  auto *word = new GlobalVariable(*global.getParent(), global.getType(), /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage, &global, "hone.address");
  word->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return *word;
}

void References::addUse(GlobalValue &global, bool isOnlyCalled) {
  auto *function = dyn_cast<Function>(&global);
  const bool isWeak = global.hasExternalWeakLinkage();
  if (global.hasLocalLinkage())
    all.push_back(
        {&global, isOnlyCalled && isa<GlobalIFunc>(global) ? Kind::Call : Kind::Direct, &global});
  else if (bypassesName(global))
    all.push_back({&global, Kind::Direct, &ownAddress(global)});
  else if (isOnlyCalled && !isWeak && global.getValueType()->isFunctionTy() &&
           !(function && function->hasFnAttribute(Attribute::NonLazyBind)))
    all.push_back({&global, Kind::Call, &callTarget(global)});
  else if (global.isDSOLocal() && !isWeak)
    all.push_back({&global, Kind::Direct, &global});
  else
    all.push_back({&global, Kind::Indirect, &addressWord(global)});
}

void References::addNamesOf(GlobalValue &definition) {
  const bool isIFunc = isa_and_present<GlobalIFunc>(definition.getAliaseeObject());
  // The many inline functions of an executable can't be taken over, and aren't wrapped.
  if (!definition.hasLocalLinkage() && !(definition.isDSOLocal() && definition.hasComdat())) {
    if (definition.getValueType()->isFunctionTy())
      all.push_back({&definition, Kind::Call, &callTarget(definition)});
    // In an executable, an ifunc's address would be no version's.
    if (!(isIFunc && definition.isDSOLocal()))
      all.push_back({&definition, Kind::Indirect, &addressWord(definition)});
  }
  for (User *user : to_vector(definition.users()))
    // Clang's own resolvers have no effects, so one more run does no harm.
    if (isa<GlobalAlias>(user) ||
        (isa<GlobalIFunc>(user) && definition.getName().ends_with(".resolver")))
      addNamesOf(cast<GlobalValue>(*user));
}

} // namespace hone::passes
