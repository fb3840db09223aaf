#include "jit/compile/DataModule.h"

#include "jit/compile/Verify.h"
#include "passes/DebugInfo.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = Symbol::Kind;

class DataModuleBuilder {
public:
  DataModuleBuilder(const Sources &sources, UnitReader &reader, Module &module)
      : table(sources.table), reader(reader), module(module) {}

  Error addUnit(Module &source, unsigned unit, function_ref<void(Function &)> prepare) {
    passes::Extractor extractor = reader.extractor(unit, module);
    for (GlobalVariable &variable : source.globals()) {
      if (variable.getName() == "llvm.global_ctors")
        addStructors(variable, unit, extractor, constructors);
      else if (variable.getName() == "llvm.global_dtors")
        addStructors(variable, unit, extractor, destructors);
      else if (!variable.getName().starts_with("llvm.") &&
               variable.getSection() != "llvm.metadata" && table.prevails(variable, unit))
        addVariable(variable, table.of(variable, unit), extractor);
    }
    for (Function &function : source) {
      if (function.isDeclaration() || !table.prevails(function, unit) ||
          table.of(function, unit).kind != Kind::PinnedFunction)
        continue;
      Expected<Function &> copy = reader.copyBody(table.of(function, unit), module);
      if (!copy)
        return copy.takeError();
      prepare(*copy);
      copy->setSection(function.getSection());
      copy->setAlignment(function.getAlign());
      if (function.hasPrefixData())
        copy->setPrefixData(extractor.copy(*function.getPrefixData()));
    }
    for (const GlobalValue &global : concat<GlobalValue>(source.aliases(), source.ifuncs()))
      if (const Symbol &symbol = table.of(global, unit);
          symbol.kind == Kind::Alias && symbol.unit == unit && !symbol.isLocal)
        aliases.push_back(&symbol);
    if (const std::string &assembly = source.getModuleInlineAsm(); !assembly.empty())
      module.appendModuleInlineAsm(".text\n" + reader.aliasStatics(assembly, unit) + assembly);
    return Error::success();
  }

  void finish() {
    for (const std::string &label : table.assemblyLocals)
      module.appendModuleInlineAsm(".globl \"" + label + '"');
    defineTable("llvm.global_ctors", constructors);
    defineTable("llvm.global_dtors", destructors);
    // IR refers to an alias's target. These are for native code.
    for (const Symbol &symbol : make_pointee_range(aliases))
      if (GlobalValue *target = module.getNamedValue(symbol.target->name);
          target && !target->isDeclaration())
        GlobalAlias::create(byteType(), 0, GlobalValue::ExternalLinkage, symbol.objectName(),
                            passes::offsetInto(*target, symbol.offset), &module);
    for (const Symbol *variable : variables)
      module.getNamedValue(variable->name)->setName(variable->objectName());
  }

private:
  Type *byteType() const { return Type::getInt8Ty(module.getContext()); }

  void addVariable(const GlobalVariable &source, const Symbol &symbol,
                   passes::Extractor &extractor) {
    if (symbol.kind == Kind::ThreadLocal ? symbol.isZero : symbol.address != nullptr)
      return;
    Constant *initializer = extractor.copy(*source.getInitializer());
    // See `Sources::findByAddress`. The members of a named section may be meant as an array.
    if (!source.hasSection())
      initializer =
          ConstantStruct::getAnon({initializer, Constant::getNullValue(byteType())}, true);
    auto *variable = new GlobalVariable(module, initializer->getType(), source.isConstant(),
                                        GlobalValue::ExternalLinkage, initializer);
    variable->setAlignment(symbol.alignment);
    if (symbol.kind == Kind::ThreadLocal)
      return variable->setName(symbol.objectName(imageSuffix));
    variable->setSection(source.getSection());
    passes::describeLike(source, *variable);
    if (GlobalValue *declaration = module.getNamedValue(symbol.name)) {
      declaration->replaceAllUsesWith(variable);
      declaration->eraseFromParent();
    }
    variable->setName(symbol.name);
    variables.push_back(&symbol);
  }

  void addStructors(const GlobalVariable &list, unsigned unit, passes::Extractor &extractor,
                    SmallVectorImpl<WeakTrackingVH> &entries) {
    for (const Use &use : list.getInitializer()->operands()) {
      auto *entry = dyn_cast<ConstantStruct>(use);
      if (!entry || entry->getNumOperands() != 3)
        continue;
      // An entry that belongs to a discarded copy of a variable goes with it.
      auto *key = dyn_cast<GlobalValue>(entry->getOperand(2));
      if (!key || table.prevails(*key, unit))
        entries.push_back(
            ConstantStruct::getAnon({entry->getOperand(0), extractor.copy(*entry->getOperand(1)),
                                     Constant::getNullValue(entry->getOperand(2)->getType())}));
    }
  }

  void defineTable(StringRef name, ArrayRef<WeakTrackingVH> entries) {
    if (entries.empty())
      return;
    SmallVector<Constant *> elements;
    for (Value *entry : entries)
      elements.push_back(cast<Constant>(entry));
    auto *type = ArrayType::get(elements.front()->getType(), elements.size());
    module.insertGlobalVariable(new GlobalVariable(type, false, GlobalValue::AppendingLinkage,
                                                   ConstantArray::get(type, elements), name));
  }

  const SymbolTable &table;
  UnitReader &reader;
  Module &module;
  SmallVector<WeakTrackingVH> constructors, destructors;
  SmallVector<const Symbol *> variables, aliases;
};

} // namespace

Expected<std::unique_ptr<Module>> createDataModule(const Sources &sources, unsigned firstUnit,
                                                   UnitReader &reader,
                                                   function_ref<void(Function &)> prepare) {
  Expected<Module &> first = reader.open(firstUnit);
  if (!first)
    return first.takeError();
  std::unique_ptr<Module> module = passes::createModuleLike(*first, "the program's data");
  DataModuleBuilder builder(sources, reader, *module);
  for (unsigned unit = firstUnit; unit < sources.units.size(); ++unit) {
    Expected<Module &> source = reader.open(unit);
    if (Error error = source ? builder.addUnit(*source, unit, prepare) : source.takeError())
      return createFileError(sources.table.unitNames[unit], std::move(error));
  }
  builder.finish();
  passes::finishDebugInfo(*module, /*definesVariables=*/true);
  if (Error error = verify(*module))
    return error;
  return module;
}

} // namespace hone::jit
