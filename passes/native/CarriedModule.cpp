#include "passes/native/CarriedModule.h"

#include "passes/native/Format.h"
#include "passes/native/Movable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/IPO/FunctionImport.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone::passes {
namespace {

SmallVector<IntrinsicInst *> findThreadLocalUses(Function &function) {
  SmallVector<IntrinsicInst *> uses;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() == Intrinsic::threadlocal_address)
      uses.push_back(call);
  return uses;
}

Function *createAccessor(GlobalValue &variable) {
  IRBuilder<> builder(variable.getContext());
  Function *accessor = Function::createWithDefaultAttr(
      FunctionType::get(builder.getPtrTy(), false), GlobalValue::PrivateLinkage, 0,
      variable.getName() + ".address", variable.getParent());
  accessor->setDoesNotAccessMemory();
  for (auto kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync, Attribute::Speculatable})
    accessor->addFnAttr(kind);
  builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", accessor));
  builder.CreateRet(builder.CreateThreadLocalAddress(&variable));
  return accessor;
}

/// A static keeps its linkage, which is what tells it from others of its name.
void dropDefinition(GlobalObject &object) {
  const bool isLocal = object.hasLocalLinkage();
  convertToDeclaration(object);
  if (!isLocal)
    return;
  object.setLinkage(GlobalValue::InternalLinkage);
  if (auto *variable = dyn_cast<GlobalVariable>(&object)) {
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setExternallyInitialized(true);
  } else {
    IRBuilder<>(BasicBlock::Create(object.getContext(), "", cast<Function>(&object)))
        .CreateUnreachable();
  }
}

} // namespace

CarriedModule::CarriedModule(Module &native, const SetVector<GlobalObject *> &movable) {
  DenseMap<Value *, Function *> accessors;
  for (GlobalObject *object : movable)
    if (auto *function = dyn_cast<Function>(object))
      for (IntrinsicInst *use : findThreadLocalUses(*function))
        if (Function *&accessor = accessors[use->getArgOperand(0)]; !accessor)
          accessor = createAccessor(cast<GlobalValue>(*use->getArgOperand(0)));

  module = CloneModule(native, copies);
  module->setModuleInlineAsm("");
  callForThreadLocals(accessors);
  dropUnmovable(movable);

  for (GlobalValue &global : native.global_values())
    if (auto *copy = dyn_cast_or_null<GlobalValue>(copies.lookup(&global)))
      originals[copy] = &global;
  for (const GlobalValue &global : module->global_values())
    if (!global.getName().starts_with("llvm."))
      numbers.try_emplace(&global, numbers.size());
}

void CarriedModule::callForThreadLocals(const DenseMap<Value *, Function *> &accessors) {
  DenseMap<Value *, Function *> copied;
  for (auto [variable, accessor] : accessors)
    copied[copies[variable]] = cast<Function>(copies[accessor]);
  for (Function &function : *module)
    for (IntrinsicInst *use : findThreadLocalUses(function))
      if (Function *accessor = copied.lookup(use->getArgOperand(0))) {
        use->replaceAllUsesWith(IRBuilder<>(use).CreateCall(accessor));
        use->eraseFromParent();
      }
}

void CarriedModule::dropUnmovable(const SetVector<GlobalObject *> &movable) {
  SmallPtrSet<const Value *, 32> kept;
  for (GlobalObject *object : movable)
    kept.insert(copies[object]);

  SmallVector<GlobalValue *> dropped;
  for (GlobalValue &global : concat<GlobalValue>(module->aliases(), module->ifuncs())) {
    const GlobalObject *target = global.getAliaseeObject();
    if (auto *ifunc = dyn_cast_or_null<GlobalIFunc>(target))
      target = ifunc->getResolverFunction();
    if (global.isInterposable() || !isa_and_present<Function>(target) || !kept.contains(target))
      dropped.push_back(&global);
  }
  for (GlobalValue *global : dropped) {
    const bool isLocal = global->hasLocalLinkage();
    const WeakTrackingVH replacement(global);
    convertToDeclaration(*global);
    global->eraseFromParent();
    if (isLocal)
      cast<GlobalValue>(replacement)->setLinkage(GlobalValue::InternalLinkage);
  }

  for (GlobalVariable &variable : make_early_inc_range(module->globals()))
    if (variable.hasAppendingLinkage() && variable.getName() != "llvm.global.annotations")
      variable.eraseFromParent();
  for (GlobalObject &object : concat<GlobalObject>(module->functions(), module->globals())) {
    if (!kept.contains(&object) && object.getSection() != "llvm.metadata" &&
        (!object.isDeclaration() || object.hasLocalLinkage()))
      dropDefinition(object);
    if (auto *function = dyn_cast<Function>(&object); function && !function->isIntrinsic()) {
      function->removeFnAttr(Attribute::AlwaysInline);
      if (kept.contains(function))
        function->addFnAttr(native::preparedTag);
    }
  }
}

uint32_t CarriedModule::numberOf(const GlobalValue &native) const {
  return numbers.lookup_or(cast_or_null<GlobalValue>(copies.lookup(&native)), native::noGlobal);
}

SmallVector<CarriedModule::Reference> CarriedModule::referencesOf(GlobalObject &native) const {
  SmallMapVector<GlobalValue *, bool, 16> onlyCalled;
  forEachReference(
      cast<GlobalObject>(*copies.lookup(&native)), [&](GlobalValue &used, bool isCall) {
        if (numbers.contains(&used))
          onlyCalled.try_emplace(originals.lookup(&used), true).first->second &= isCall;
      });
  SmallVector<Reference> references;
  for (auto [global, isOnlyCalled] : onlyCalled)
    references.push_back({global, isOnlyCalled});
  return references;
}

SmallVector<char, 0> CarriedModule::bitcode() const {
  SmallVector<char, 0> bytes;
  BitcodeWriter writer(bytes);
  writer.writeModule(*module);
  writer.writeStrtab();
  return bytes;
}

} // namespace hone::passes
