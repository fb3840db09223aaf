#include "runtime/session/Entry.h"

#include "runtime/session/Hooks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <map>

using namespace llvm;

namespace hone::runtime {
namespace {

/// Whether Clang or the session made it only to be called once, at start-up.
bool isGlue(const Function &function) {
  return function.hasLocalLinkage() && function.hasOneUse() &&
         (function.getSection() == ".text.startup" || function.getName().contains("__stmts__") ||
          holdsStatements(function));
}

SmallVector<Function *> takeConstructors(Module &module) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list)
    return {};
  std::multimap<uint64_t, Function *> byPriority;
  for (const User *entry : map_range(list->getInitializer()->operands(), CastTo<User>))
    byPriority.emplace(cast<ConstantInt>(entry->getOperand(0))->getZExtValue(),
                       cast<Function>(entry->getOperand(1)));
  const SmallVector<Function *> constructors(make_second_range(byPriority));
  list->eraseFromParent();
  for (const Function *constructor : constructors)
    constructor->removeDeadConstantUsers();
  return constructors;
}

} // namespace

bool holdsStatements(const GlobalValue &global) {
  StringRef name = global.getName();
  name.consume_front("_ZL");
  return name.drop_while(isDigit).starts_with(statementsPrefix);
}

bool createEntry(Module &module, StringRef name) {
  const SmallVector<Function *> constructors = takeConstructors(module);
  if (constructors.empty())
    return false;
  LLVMContext &context = module.getContext();
  Function *entry = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                     GlobalValue::ExternalLinkage, name, module);
  for (const Attribute &attribute : constructors.back()->getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::NullPointerIsValid))
      entry->addFnAttr(attribute);
  entry->setUWTableKind(UWTableKind::Default);
  IRBuilder<> builder(BasicBlock::Create(context, "", entry));
  SmallVector<CallBase *> calls;
  for (Function *constructor : constructors)
    calls.push_back(builder.CreateCall(entry->getFunctionType(), constructor));
  builder.CreateRetVoid();

  // Each function that is called costs a compile.
  while (!calls.empty()) {
    CallBase *call = calls.pop_back_val();
    Function *callee = call->getCalledFunction();
    InlineFunctionInfo inlining;
    if (callee && isGlue(*callee) && !callee->getSubprogram() &&
        isInlineViable(*callee).isSuccess() &&
        InlineFunction(*call, inlining, /*MergeAttributes=*/true).isSuccess()) {
      append_range(calls, inlining.InlinedCallSites);
      callee->eraseFromParent();
    }
  }
  return true;
}

bool createDestructorHandle(Module &module, StringRef name) {
  GlobalVariable *shared = module.getNamedGlobal("__dso_handle");
  if (!shared)
    return false;
  Type *byte = Type::getInt8Ty(module.getContext());
  auto *own = new GlobalVariable(module, byte, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                                 Constant::getNullValue(byte), name);
  // What is weak outlives the input that happened to define it.
  shared->replaceUsesWithIf(own, [](const Use &use) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    if (!call || call->getFunction()->isWeakForLinker())
      return false;
    auto *object = call->arg_size() == 3 ? dyn_cast<GlobalValue>(call->getArgOperand(1)) : nullptr;
    return !object || !object->isWeakForLinker();
  });
  return true;
}

/// The number of a check is its place in Clang's list of them.
static const char *describeCheck(uint64_t number) {
  constexpr uint64_t unreachableCheck = 1, divisionCheck = 3;
  if (number == unreachableCheck)
    return "code that is marked unreachable was reached";
  return number == divisionCheck ? "division by zero"
                                 : "a function ended without returning a value";
}

void explainTraps(Module &module) {
  Function *trap = Intrinsic::getDeclarationIfExists(&module, Intrinsic::ubsantrap);
  if (!trap)
    return;
  for (User *user : make_early_inc_range(trap->users())) {
    auto *call = cast<CallInst>(user);
    IRBuilder<> builder(call);
    const uint64_t check = cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
    CallInst *report = builder.CreateCall(
        module.getOrInsertFunction(failHook, builder.getVoidTy(), builder.getPtrTy()),
        builder.CreateGlobalString(describeCheck(check)));
    for (auto kind : {Attribute::NoReturn, Attribute::NoUnwind, Attribute::Cold})
      report->addFnAttr(kind);
    call->eraseFromParent();
  }
}

void removeUnused(Module &module) {
  for (bool isChanged = true; std::exchange(isChanged, false);)
    for (GlobalValue *global : to_vector<0>(make_pointer_range(module.global_values()))) {
      global->removeDeadConstantUsers();
      if (!global->use_empty() || (!global->hasLocalLinkage() && !global->isDeclaration()))
        continue;
      isChanged |= !global->isDeclaration();
      global->eraseFromParent();
    }
}

} // namespace hone::runtime
