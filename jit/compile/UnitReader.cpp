#include "jit/compile/UnitReader.h"

#include "jit/compile/Verify.h"
#include "passes/InlineAssembly.h"
#include "passes/Prepare.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hone::jit {
namespace {

Error damaged(Error cause) {
  return createStringError("damaged bitcode: " + toString(std::move(cause)));
}

Error checkProducer(MemoryBufferRef bitcode) {
  Expected<std::string> producer = getBitcodeProducerString(bitcode);
  if (!producer)
    return damaged(producer.takeError());
  StringRef version = *producer;
  unsigned major = 0;
  if (version.consume_front("LLVM") && !version.consumeInteger(10, major) &&
      major > LLVM_VERSION_MAJOR)
    return createStringError("the bitcode is from a newer LLVM (" + *producer +
                             "), and hone reads LLVM " + Twine(LLVM_VERSION_MAJOR) + " and older");
  return Error::success();
}

Error adoptHostTarget(Module &module) {
  const Triple host(sys::getProcessTriple());
  const Triple &own = module.getTargetTriple();
  if (!own.empty() && (own.getArch() != host.getArch() || own.isX32() ||
                       (own.getOS() != host.getOS() && own.getOS() != Triple::UnknownOS)))
    return createStringError("the IR is for another target (" + own.str() + "), and this is " +
                             host.str());
  module.setTargetTriple(host);
  return Error::success();
}

void applyAnnotations(Module &module) {
  const GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations");
  if (!annotations || !annotations->hasInitializer())
    return;
  for (const Use &use : annotations->getInitializer()->operands()) {
    auto *entry = dyn_cast<ConstantStruct>(use);
    StringRef text;
    if (entry && entry->getNumOperands() > 1 && getConstantStringInfo(entry->getOperand(1), text) &&
        text == "hone_no_specialize")
      if (auto *function = dyn_cast<Function>(entry->getOperand(0)))
        function->addFnAttr(noSpecializeTag);
  }
}

} // namespace

/// LLVM's default handler prints, and exits on an error.
class UnitReader::Diagnostics : public DiagnosticHandler {
public:
  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    if (auto *remark = dyn_cast<OptimizationRemark>(&diagnostic)) {
      if (isPassedOptRemarkEnabled(remark->getPassName()))
        remarks.push_back(remark->getMsg());
    } else if (diagnostic.getSeverity() == DS_Error) {
      raw_string_ostream stream(errors);
      DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
      stream << '\n';
    }
    return true;
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return wantsRemarks && pass.starts_with("hone-");
  }
  bool isAnyRemarkEnabled() const override { return wantsRemarks; }

  std::string errors;
  std::vector<std::string> remarks;
  bool wantsRemarks = false;
};

UnitReader::UnitReader(const std::vector<std::unique_ptr<MemoryBuffer>> &bitcode,
                       const SymbolTable &table, const DataLayout &dataLayout)
    : bitcode(bitcode), table(table), dataLayout(dataLayout) {
  auto handler = std::make_unique<Diagnostics>();
  diagnostics = handler.get();
  context.setDiagnosticHandler(std::move(handler));
}

UnitReader::~UnitReader() = default;

Expected<Module &> UnitReader::open(unsigned index) {
  units.resize(bitcode.size());
  Unit &unit = units[index];
  if (unit.module)
    return *unit.module;
  if (Error error = checkProducer(*bitcode[index]))
    return error;
  const ParserCallbacks useHostLayout(
      [&](StringRef, StringRef) { return dataLayout.getStringRepresentation(); });
  auto module = getLazyBitcodeModule(*bitcode[index], context, /*ShouldLazyLoadMetadata=*/false,
                                     /*IsImporting=*/false, useHostLayout);
  if (!module)
    return damaged(module.takeError());
  if (Error error = adoptHostTarget(**module))
    return error;
  unit.module = std::move(*module);

  for (auto [number, global] : enumerate(unit.module->global_values()))
    if (!global.hasName())
      global.setName("unnamed." + Twine(number));
  applyAnnotations(*unit.module);
  unit.builtUnoptimized =
      all_of(*unit.module,
             [](const Function &function) {
               return function.isDeclaration() || function.hasFnAttribute(Attribute::NoInline) ||
                      function.hasFnAttribute(Attribute::AlwaysInline) ||
                      !function.hasFnAttribute("frame-pointer");
             }) &&
      any_of(*unit.module, [](const Function &function) {
        return function.hasOptNone() && function.hasFnAttribute("frame-pointer");
      });
  SmallVector<GlobalValue *> used;
  for (bool compilerOnly : {false, true})
    collectUsedGlobalVariables(*unit.module, used, compilerOnly);
  copy_if(used, std::back_inserter(unit.usedStatics), std::mem_fn(&GlobalValue::hasLocalLinkage));
  return *unit.module;
}

void UnitReader::close(unsigned unit) {
  if (unit < units.size())
    units[unit] = {};
}

Error UnitReader::materialize(Function &function) {
  Error error = function.materialize();
  return error ? damaged(std::move(error)) : Error::success();
}

Expected<GlobalValue &> UnitReader::find(const Symbol &symbol) {
  Expected<Module &> module = open(symbol.unit);
  if (!module)
    return module.takeError();
  if (GlobalValue *global =
          module->getNamedValue(symbol.bodyName.empty() ? symbol.name : symbol.bodyName))
    return *global;
  return createStringError("no IR declares '" + symbol.name + "'");
}

Constant *UnitReader::declare(const Symbol &symbol, const GlobalValue &model,
                              Module &destination) const {
  if (onReference)
    onReference(symbol);
  if (symbol.kind == Symbol::Kind::Alias) {
    // Two declarations would tell the optimizer that there are two objects.
    const Symbol &target = *symbol.target;
    const GlobalValue *targetModel =
        model.getParent()->getNamedValue(target.isLocal ? target.bodyName : target.name);
    Constant *base = declare(target, targetModel ? *targetModel : model, destination);
    return passes::offsetInto(*base, symbol.offset);
  }
  const bool isNew = !destination.getNamedValue(symbol.name);
  GlobalValue &declaration = passes::declareLike(model, symbol.name, destination);
  if (auto *function = dyn_cast<Function>(&declaration); function && isNew)
    for (auto kind : {Attribute::OptimizeNone, Attribute::NoInline})
      function->removeFnAttr(kind);
  // Another unit may write what this one declares as constant.
  if (auto *variable = dyn_cast<GlobalVariable>(&declaration); variable && !symbol.bodyName.empty())
    variable->setConstant(symbol.isConstant);
  return &declaration;
}

passes::Extractor UnitReader::extractor(unsigned unit, Module &destination) {
  return {destination, [this, unit, &destination](GlobalValue &global) -> Constant * {
            if (global.getName().starts_with("llvm."))
              return &passes::declareLike(global, global.getName(), destination);
            return declare(table.of(global, unit), global, destination);
          }};
}

std::string UnitReader::aliasStatics(StringRef text, unsigned unit) const {
  std::string aliases;
  for (const GlobalValue *global : units[unit].usedStatics)
    if (text.contains(global->getName()))
      aliases +=
          (".set \"" + global->getName() + "\", \"" + linkName(*global, unit) + "\"\n").str();
  return aliases;
}

Expected<Function &> UnitReader::copyAlone(const Symbol &symbol, Module &destination) {
  Expected<GlobalValue &> global = find(symbol);
  if (!global)
    return global.takeError();
  auto &source = cast<Function>(*global);
  if (Error error = materialize(source))
    return error;
  Function &copy = extractor(symbol.unit, destination).take(source, symbol.name);

  if (symbol.hasInvalidDebugInfo)
    stripDebugInfo(copy);
  if (!symbol.state && !verified.contains({&symbol, symbol.unit})) {
    const bool hadDebugInfo = copy.getSubprogram();
    if (Error error = verify(copy))
      return error;
    if (hadDebugInfo && !copy.getSubprogram())
      symbol.hasInvalidDebugInfo = true;
    verified.insert({&symbol, symbol.unit});
  }
  if (units[symbol.unit].builtUnoptimized) {
    copy.removeFnAttr(Attribute::OptimizeNone);
    copy.removeFnAttr(Attribute::NoInline);
  }
  if (!units[symbol.unit].usedStatics.empty())
    for (const StringRef text : passes::findInlineAssembly(copy))
      destination.appendModuleInlineAsm(aliasStatics(text, symbol.unit));
  return copy;
}

Expected<Function &> UnitReader::copyBody(const Symbol &symbol, Module &destination) {
  Expected<Function &> function = copyAlone(symbol, destination);
  if (!function)
    return function;
  Error errors = Error::success();
  passes::inlineMandatoryCalls(*function, [&](Function &declaration) -> Function * {
    const Symbol *callee = table.find(declaration.getName());
    if (!callee || callee->bodyName.empty() || !callee->isCallable ||
        callee->kind == Symbol::Kind::Indirect)
      return nullptr;
    Expected<Function &> body = copyAlone(*callee, destination);
    if (!body) {
      errors = joinErrors(std::move(errors), body.takeError());
      return nullptr;
    }
    if (body->hasFnAttribute(noSpecializeTag))
      function->addFnAttr(noSpecializeTag);
    return &*body;
  });
  if (errors)
    return errors;
  return function;
}

Error UnitReader::takeErrors() {
  const std::string errors = std::exchange(diagnostics->errors, {});
  return errors.empty() ? Error::success() : createStringError(StringRef(errors).trim());
}

std::vector<std::string> UnitReader::takeRemarks() {
  diagnostics->wantsRemarks = true;
  return std::exchange(diagnostics->remarks, {});
}

} // namespace hone::jit
