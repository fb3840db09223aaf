#include "passes/native/Registration.h"

#include "passes/native/Notes.h"
#include "passes/native/References.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <dlfcn.h>
#include <elf.h>
#include <gnu/lib-names.h>

using namespace llvm;

namespace hone::passes {
namespace {

constexpr int defaultPriority = 65535;
constexpr StringLiteral allocatorMarker = "hone.allocator", shadowMarker = "hone.shadow";

/// A use of it doesn't make the linker want a definition.
GlobalValue &declareWeak(Module &module, StringRef name) {
  if (GlobalValue *existing = module.getNamedValue(name); existing && existing->hasLocalLinkage())
    existing->setName(name + ".static");
  if (GlobalValue *existing = module.getNamedValue(name))
    return *existing;
  return *Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                           GlobalValue::ExternalWeakLinkage, name, module);
}

class Registration : IRBuilder<> {
public:
  explicit Registration(Module &module)
      : IRBuilder(module.getContext()), module(module),
        comdat(module.getOrInsertComdat(versioned("attach"))),
        detach(new GlobalVariable(module, getPtrTy(), /*isConstant=*/false,
                                  GlobalValue::LinkOnceODRLinkage,
                                  ConstantPointerNull::get(getPtrTy()), versioned("detacher"))) {
    share(*detach);
    detach->setSection(dataSection);
  }

  void addConstructor(StringRef agentPath) {
    Function &function = begin("attach");
    for (StringRef name : {"getauxval", "dlopen"})
      require(CreateIsNotNull(&declareWeak(module, name)));
    require(CreateIsNull(&declareWeak(module, allocatorMarker)));
    Value *errorAddress = call(getPtrTy(), "__errno_location", {});
    Value *error = CreateLoad(getInt32Ty(), errorAddress);
    done = BasicBlock::Create(getContext(), "restore", &function);
    IRBuilder<> restore(done);
    restore.CreateStore(error, errorAddress);
    restore.CreateRetVoid();

    // A set-uid process can't trust its environment, and a static one can't share a C library.
    require(CreateIsNull(call(getInt64Ty(), "getauxval", {getInt64(AT_SECURE)})));
    require(CreateIsNotNull(call(getInt64Ty(), "getauxval", {getInt64(AT_BASE)})));
    Value *mode = CreateSelect(CreateIsNull(&declareWeak(module, shadowMarker)), getInt32(RTLD_NOW),
                               getInt32(RTLD_NOW | RTLD_DEEPBIND));
    BasicBlock *opened = BasicBlock::Create(getContext(), "opened", &function);
    PHINode *agent = PHINode::Create(getPtrTy(), 2, "agent", opened);
    for (StringRef name : {agentPath, StringRef(native::agentLibrary)}) {
      agent->addIncoming(call(getPtrTy(), "dlopen", {string(name), mode}), GetInsertBlock());
      BasicBlock *failed = BasicBlock::Create(getContext(), "failed", &function);
      CreateCondBr(CreateIsNull(agent->incoming_values().end()[-1]), failed, opened);
      SetInsertPoint(failed);
      call(getPtrTy(), "dlerror", {});
    }
    CreateBr(done);

    SetInsertPoint(opened);
    Value *entry = call(getPtrTy(), "dlsym", {agent, string(native::agentEntry)});
    CreateStore(CreateCall(FunctionType::get(getPtrTy(), getPtrTy(), false), entry, detach),
                detach);
    CreateBr(done);
    appendToGlobalCtors(module, &function, defaultPriority, &function);

    Words unwinder;
    unwinder.add(addressWord(declareWeak(module, "_Unwind_Resume")));
    appendToCompilerUsed(module, &unwinder.defineNote(native::NoteKind::Unwinder, function));
  }

  void addDestructor() {
    Function &function = begin("detach");
    Value *callee = CreateLoad(getPtrTy(), detach);
    require(CreateIsNotNull(callee));
    CreateCall(FunctionType::get(getVoidTy(), getPtrTy(), false), callee, detach);
    CreateBr(done);
    appendToGlobalDtors(module, &function, defaultPriority, &function);
  }

private:
  static std::string versioned(StringRef name) {
    return ("hone." + name + "." + Twine(native::version)).str();
  }

  void share(GlobalObject &object) {
    object.setComdat(comdat);
    object.setVisibility(GlobalValue::HiddenVisibility);
  }

  Function &begin(StringRef name) {
    Function *function = Function::createWithDefaultAttr(FunctionType::get(getVoidTy(), false),
                                                         GlobalValue::LinkOnceODRLinkage, 0,
                                                         versioned(name), &module);
    share(*function);
    SetInsertPoint(BasicBlock::Create(getContext(), "", function));
    done = BasicBlock::Create(getContext(), "done", function);
    ReturnInst::Create(getContext(), done);
    return *function;
  }

  void require(Value *condition) {
    BasicBlock *next = BasicBlock::Create(getContext(), "", done->getParent());
    CreateCondBr(condition, next, done);
    SetInsertPoint(next);
  }

  Value *call(Type *result, StringRef name, ArrayRef<Value *> arguments) {
    SmallVector<Type *, 2> types;
    for (Value *argument : arguments)
      types.push_back(argument->getType());
    return CreateCall(FunctionType::get(result, types, false), &declareWeak(module, name),
                      arguments);
  }

  Value *string(StringRef text) {
    GlobalVariable *variable = CreateGlobalString(text, "hone.text");
    variable->setComdat(comdat);
    return variable;
  }

  Module &module;
  Comdat *comdat;
  GlobalVariable *detach;
  /// Where the current function gives up.
  BasicBlock *done = nullptr;
};

GlobalVariable &defineMarker(Module &module, StringRef name) {
  Type *byte = Type::getInt8Ty(module.getContext());
  auto *marker = new GlobalVariable(module, byte, /*isConstant=*/true, GlobalValue::WeakODRLinkage,
                                    ConstantInt::get(byte, 0), name);
  marker->setVisibility(GlobalValue::HiddenVisibility);
  return *marker;
}

/// Clang has the same C library as hone.
bool isInCLibrary(const std::string &name) {
  return any_of(std::array{LIBC_SO, LIBM_SO}, [&](const char *library) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    return handle && dlsym(handle, name.c_str());
  });
}

} // namespace

void addRegistration(Module &module, StringRef agentPath) {
  for (StringRef marker : {allocatorMarker, shadowMarker})
    declareWeak(module, marker).setVisibility(GlobalValue::HiddenVisibility);
  Registration registration(module);
  registration.addConstructor(agentPath);
  registration.addDestructor();
}

void noteLibraryNames(Module &module) {
  auto isExported = [](const GlobalValue *global) {
    return global && !global->isDeclarationForLinker() && !global->hasLocalLinkage() &&
           !global->hasHiddenVisibility();
  };
  if (isExported(module.getNamedValue("malloc")))
    defineMarker(module, allocatorMarker);
  // The dynamic linker looks in an executable first, and in a plugin not at all.
  const bool isForExecutable =
      module.getPICLevel() == PICLevel::NotPIC || module.getPIELevel() != PIELevel::Default;
  if (isForExecutable && any_of(module.global_values(), [&](const GlobalValue &global) {
        return isExported(&global) && isInCLibrary(global.getName().str());
      }))
    appendToCompilerUsed(
        module, &Words().defineNote(native::NoteKind::Shadow, defineMarker(module, shadowMarker)));
}

} // namespace hone::passes
