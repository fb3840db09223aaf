#include "runtime/session/Trimmer.h"

#include "runtime/session/Entry.h"
#include "runtime/session/LinkNames.h"

#include "llvm/IR/Constants.h"
#include "llvm/Transforms/IPO/FunctionImport.h"

using namespace llvm;

namespace hone::runtime {
namespace {

using Strength = jit::Symbol::Strength;

SmallPtrSet<GlobalValue *, 8> takeUsed(Module &module) {
  SmallVector<GlobalValue *> used;
  for (bool compilerOnly : {false, true})
    if (GlobalVariable *list = collectUsedGlobalVariables(module, used, compilerOnly))
      list->eraseFromParent();
  SmallPtrSet<GlobalValue *, 8> own(from_range, used);
  // A function with several versions is also the ifunc that chooses among them.
  for (const GlobalValue *global : used)
    if (GlobalIFunc *chooser = module.getNamedIFunc(global->getName().split(".default").first))
      own.insert_range(ArrayRef<GlobalValue *>{chooser, chooser->getResolverFunction()});
  return own;
}

/// Those that were keyed to a variable that the program has have been run.
void removeStaleConstructors(Module &module) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list)
    return;
  SmallVector<Constant *> kept;
  for (Value *entry : list->getInitializer()->operands())
    if (auto *key = dyn_cast<GlobalValue>(cast<Constant>(entry)->getOperand(2));
        !key || !key->isDeclaration())
      kept.push_back(cast<Constant>(entry));
  list->replaceInitializer(ConstantArray::get(
      ArrayType::get(list->getValueType()->getArrayElementType(), kept.size()), kept));
}

} // namespace

bool Trimmer::isDefined(StringRef symbol) const {
  return added.contains(symbol) || strengthOf(symbol) > Strength::InlineOnly;
}

void Trimmer::rename(Module &module, const SmallPtrSetImpl<GlobalValue *> &own) {
  for (GlobalValue *global : to_vector<0>(make_pointer_range(module.global_values()))) {
    // The versions of a function add suffixes to its name.
    StringRef base = global->getName();
    while (names.resolve(base) == base && base.contains('.'))
      base = base.rsplit('.').first;
    const std::string symbol = (names.resolve(base) + global->getName().substr(base.size())).str();
    if (symbol == global->getName())
      continue;
    // Code from before and after a redefinition may meet here.
    GlobalValue *rival = module.getNamedValue(symbol);
    if (rival && !own.contains(global) && !rival->isDeclaration())
      std::swap(global, rival);
    if (rival) {
      rival->replaceAllUsesWith(global);
      rival->setName("");
      rival->setLinkage(rival->isDeclaration() ? GlobalValue::ExternalLinkage
                                               : GlobalValue::PrivateLinkage);
    }
    global->setName(symbol);
  }
}

void Trimmer::trim(Module &module, function_ref<Origin(StringRef)> originOf) {
  SmallPtrSet<GlobalValue *, 8> own = takeUsed(module);
  // Clang lists each inline variable that has a constructor, too.
  own.remove_if([&](const GlobalValue *global) {
    return global->isWeakForLinker() && isa<GlobalVariable>(global) &&
           originOf(global->getName()) != Origin::OwnDefinition;
  });
  for (GlobalValue &global : module.global_values()) {
    const StringRef name = global.getName();
    if (own.contains(&global))
      global.setLinkage(GlobalValue::ExternalLinkage);
    else if (global.hasInternalLinkage() && !holdsStatements(global) &&
             (name.starts_with("_Z") || originOf(name) != Origin::Compiler))
      global.setLinkage(GlobalValue::WeakODRLinkage);
    if (auto *object = dyn_cast<GlobalObject>(&global))
      object->setComdat(nullptr);
  }
  rename(module, own);

  for (GlobalValue *global : to_vector<0>(make_pointer_range(module.global_values()))) {
    if (global->isDeclaration() || global->hasLocalLinkage() || global->hasAppendingLinkage())
      continue;
    const StringRef name = global->getName();
    const bool isInlineOnly = global->hasAvailableExternallyLinkage();
    const bool isRepeated =
        isDefined(name) || (isInlineOnly && strengthOf(name) == Strength::InlineOnly);
    if (isRepeated && !own.contains(global)) {
      if (!convertToDeclaration(*global))
        global->eraseFromParent();
    } else if (!isInlineOnly) {
      added.insert(name);
    }
  }
  removeStaleConstructors(module);
  removeUnused(module);
}

} // namespace hone::runtime
