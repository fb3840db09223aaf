#include "passes/native/Movable.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// The JIT folds no larger one.
constexpr uint64_t largestConstant = 65535;

/// These ask which file their caller is in.
constexpr StringLiteral callerSensitive[] = {"dlopen", "dlmopen", "dlsym", "dlvsym", "backtrace"};

/// These give a function's first bytes a meaning, or have the code generator add to it.
constexpr StringLiteral entryAttributes[] = {"patchable-function",
                                             "patchable-function-entry",
                                             "patchable-function-prefix",
                                             "fentry-call",
                                             "instrument-function-entry-inlined",
                                             "function-instrument",
                                             "xray-instruction-threshold",
                                             "split-stack",
                                             "no_caller_saved_registers"};

/// Calls `visit` for each constant that has no others inside it.
void forEachLeaf(Constant &root, SmallPtrSetImpl<Constant *> &seen,
                 function_ref<void(Constant &)> visit) {
  if (isa<ConstantData>(root) || !seen.insert(&root).second)
    return;
  if (isa<GlobalValue, BlockAddress>(root))
    return visit(root);
  for (Value *operand : root.operands())
    forEachLeaf(cast<Constant>(*operand), seen, visit);
}

/// The optimizer must see that an alias and its variable are one object, which a native
/// binary's symbols don't show.
bool canBeNamed(const Constant &leaf) {
  auto *global = dyn_cast<GlobalValue>(&leaf);
  return global && !global->isThreadLocal() && global->getAddressSpace() == 0 &&
         !(isa<GlobalAlias>(global) && !global->getValueType()->isFunctionTy());
}

bool isMovable(const CallBase &call) {
  if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
    // A directive may add to a section of the file, and a macro is known only there.
    return !isa<CallBrInst>(call) && !assembly->getAsmString().contains('.') &&
           (assembly->getAsmString().empty() || call.getModule()->getModuleInlineAsm().empty());
  }
  return !is_contained({Intrinsic::returnaddress, Intrinsic::addressofreturnaddress,
                        Intrinsic::frameaddress, Intrinsic::eh_return_i64},
                       call.getIntrinsicID()) &&
         !is_contained(callerSensitive, call.getCalledOperand()->getName());
}

} // namespace

bool isSupported(const Module &module) {
  const Triple &triple = module.getTargetTriple();
  const auto isChecked = [](const Function &function) {
    return any_of(std::array{Attribute::SanitizeAddress, Attribute::SanitizeThread,
                             Attribute::SanitizeMemory, Attribute::SanitizeType,
                             Attribute::SanitizeRealtime, Attribute::OptForFuzzing,
                             Attribute::SafeStack},
                  [&](Attribute::AttrKind kind) { return function.hasFnAttribute(kind); });
  };
  return triple.getArch() == Triple::x86_64 && !triple.isX32() && triple.isOSGlibc() &&
         module.getCodeModel().value_or(CodeModel::Small) == CodeModel::Small &&
         none_of(module, isChecked);
}

bool isMovable(const Function &function) {
  if (function.isDeclarationForLinker() || function.isInterposable() || function.hasSection() ||
      function.hasOptNone() || function.hasFnAttribute(Attribute::Naked) ||
      function.hasPrefixData() || function.hasPrologueData() ||
      function.hasMetadata(LLVMContext::MD_func_sanitize) ||
      !is_contained({CallingConv::C, CallingConv::Fast}, function.getCallingConv()) ||
      any_of(entryAttributes, [&](StringRef name) { return function.hasFnAttribute(name); }) ||
      // Its labels' addresses are those of its native code.
      any_of(function, std::mem_fn(&BasicBlock::hasAddressTaken)))
    return false;
  bool isNamable = true;
  SmallPtrSet<Constant *, 32> seen;
  for (const Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call && !isMovable(*call))
      return false;
    if (call && call->getIntrinsicID() == Intrinsic::threadlocal_address)
      continue;
    for (Value *operand : instruction.operands())
      if (auto *constant = dyn_cast<Constant>(operand))
        forEachLeaf(*constant, seen, [&](Constant &leaf) { isNamable &= canBeNamed(leaf); });
  }
  return isNamable;
}

bool isMovable(const GlobalVariable &variable) {
  if (!variable.isConstant() || !variable.hasDefinitiveInitializer() ||
      variable.isDeclarationForLinker() || variable.hasSection() || !canBeNamed(variable) ||
      (isMergeable(variable) && !variable.hasLocalLinkage()) ||
      variable.getDataLayout().getTypeAllocSize(variable.getValueType()) > largestConstant)
    return false;
  bool isNamable = true;
  SmallPtrSet<Constant *, 32> seen;
  // In data, an ifunc may stand for another address than it does in code.
  forEachLeaf(const_cast<Constant &>(*variable.getInitializer()), seen,
              [&](Constant &leaf) { isNamable &= canBeNamed(leaf) && !isa<GlobalIFunc>(leaf); });
  return isNamable;
}

bool isMergeable(const GlobalObject &object) {
  auto *variable = dyn_cast<GlobalVariable>(&object);
  return variable && variable->hasGlobalUnnamedAddr() &&
         !variable->getInitializer()->needsRelocation();
}

void forEachReference(GlobalObject &object, function_ref<void(GlobalValue &, bool)> visit) {
  SmallPtrSet<Constant *, 32> seen;
  auto visitOperands = [&](User &user) {
    auto *call = dyn_cast<CallBase>(&user);
    for (Use &operand : user.operands())
      if (call && call->isCallee(&operand) && isa<GlobalValue>(operand))
        visit(cast<GlobalValue>(*operand), true);
      else if (auto *constant = dyn_cast<Constant>(operand))
        forEachLeaf(*constant, seen,
                    [&](Constant &leaf) { visit(cast<GlobalValue>(leaf), false); });
  };
  visitOperands(object);
  if (auto *function = dyn_cast<Function>(&object))
    for (Instruction &instruction : instructions(function))
      visitOperands(instruction);
}

} // namespace hone::passes
