#include "passes/Extract.h"

#include "passes/DebugInfo.h"
#include "passes/Labels.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone::passes {
namespace {

bool isSymbolic(const Value &value) { return isa<Constant>(value) && !isa<ConstantData>(value); }

} // namespace

std::unique_ptr<Module> createModuleLike(const Module &model, StringRef name) {
  auto module = std::make_unique<Module>(name, model.getContext());
  module->setTargetTriple(model.getTargetTriple());
  module->setDataLayout(model.getDataLayout());
  // The other flags describe a linked image, or name globals that aren't copied.
  for (StringRef key : {"wchar_size", "override-stack-alignment", "Debug Info Version"})
    if (Metadata *value = model.getModuleFlag(key))
      module->addModuleFlag(Module::Error, key, value);
  module->setPICLevel(PICLevel::BigPIC);
  return module;
}

GlobalValue &declareLike(const GlobalValue &model, StringRef name, Module &destination) {
  if (GlobalValue *existing = destination.getNamedValue(name))
    return *existing;

  const auto linkage = model.hasExternalWeakLinkage() ? GlobalValue::ExternalWeakLinkage
                                                      : GlobalValue::ExternalLinkage;
  if (auto *type = dyn_cast<FunctionType>(model.getValueType())) {
    Function *declaration = Function::Create(type, linkage, name, destination);
    if (auto *function = dyn_cast<Function>(&model)) {
      declaration->setCallingConv(function->getCallingConv());
      declaration->setAttributes(function->getAttributes());
    }
    return *declaration;
  }

  auto *variable = dyn_cast<GlobalVariable>(&model);
  auto *declaration = new GlobalVariable(
      destination, model.getValueType(), variable && variable->isConstant(), linkage, nullptr, name,
      nullptr, model.getThreadLocalMode(), model.getAddressSpace());
  declaration->setAlignment(model.getPointerAlignment(model.getDataLayout()));
  if (variable)
    describeLike(*variable, *declaration);
  return *declaration;
}

Constant *offsetInto(Constant &global, int64_t bytes) {
  LLVMContext &context = global.getContext();
  return ConstantExpr::getGetElementPtr(Type::getInt8Ty(context), &global,
                                        ConstantInt::getSigned(Type::getInt64Ty(context), bytes));
}

Extractor::Extractor(Module &destination, Declare declare)
    : destination(destination), declare(std::move(declare)) {}

Function &Extractor::createLike(const Function &source, StringRef name) {
  Function *copy =
      Function::Create(source.getFunctionType(), GlobalValue::ExternalLinkage, "", destination);
  if (GlobalValue *declaration = destination.getNamedValue(name)) {
    declaration->replaceAllUsesWith(copy);
    declaration->eraseFromParent();
  }
  copy->setName(name);
  copy->setCallingConv(source.getCallingConv());
  copy->setAttributes(source.getAttributes());
  if (getDebugMetadataVersionFromModule(*source.getParent()) == DEBUG_METADATA_VERSION)
    copy->setSubprogram(source.getSubprogram());
  if (source.hasPersonalityFn())
    copy->setPersonalityFn(this->copy(*source.getPersonalityFn()));
  return *copy;
}

void Extractor::remap(Function &function, ValueToValueMapTy &map, bool constantsOnly) {
  // Debug information mustn't add to the globals that the copy names.
  if (function.getSubprogram())
    forgetDebugValues(function, isSymbolic);
  else
    stripDebugInfo(function);
  ValueMapper mapper(map, RF_NoModuleLevelChanges, nullptr, this);
  for (Instruction &instruction : instructions(function)) {
    if (isa<CallBase>(instruction))
      instruction.setMetadata(LLVMContext::MD_callees, nullptr);
    if (!constantsOnly) {
      mapper.remapInstruction(instruction);
      mapper.remapDbgRecordRange(&destination, instruction.getDbgRecordRange());
      continue;
    }
    for (Use &operand : instruction.operands())
      if (isSymbolic(*operand))
        operand = mapper.mapValue(*operand);
  }
}

Function &Extractor::copy(const Function &source, StringRef name) {
  Function &copy = createLike(source, name);
  ValueToValueMapTy map;
  for (auto [from, to] : zip(source.args(), copy.args())) {
    to.setName(from.getName());
    map[&from] = &to;
  }
  for (const BasicBlock &block : source)
    map[&block] = CloneBasicBlock(&block, map, "", &copy);
  // Assembly jumps to real addresses, which are good only in this copy.
  if (!hasComputedGoto(source))
    for (const BasicBlock &block : source)
      if (BlockAddress *label = BlockAddress::lookup(&block))
        map[label] = BlockAddress::get(cast<BasicBlock>(map[&block]));
  remap(copy, map, /*constantsOnly=*/false);
  lowerComputedGotos(source, map);
  return copy;
}

Function &Extractor::take(Function &source, StringRef name) {
  // Constants elsewhere in the source's module may point to its labels.
  if (any_of(source, std::mem_fn(&BasicBlock::hasAddressTaken)) || hasComputedGoto(source))
    return copy(source, name);
  Function &taken = createLike(source, name);
  taken.stealArgumentListFrom(source);
  taken.splice(taken.end(), &source);
  source.clearMetadata();
  source.setIsMaterializable(true);
  ValueToValueMapTy map;
  remap(taken, map, /*constantsOnly=*/true);
  return taken;
}

Constant *Extractor::copy(const Constant &source) {
  ValueToValueMapTy map;
  return ValueMapper(map, RF_NoModuleLevelChanges, nullptr, this).mapConstant(source);
}

Value *Extractor::materialize(Value *value) {
  if (auto *label = dyn_cast<BlockAddress>(value))
    return numberLabel(*label);
  if (auto *equivalent = dyn_cast<DSOLocalEquivalent>(value))
    value = equivalent->getGlobalValue();
  auto *global = dyn_cast<GlobalValue>(value);
  return global ? declare(*global) : nullptr;
}

Function &copyFunction(const Function &source, Module &destination) {
  Extractor extractor(destination, [&](GlobalValue &global) {
    return &declareLike(global, global.getName(), destination);
  });
  return extractor.copy(source, source.getName());
}

} // namespace hone::passes
