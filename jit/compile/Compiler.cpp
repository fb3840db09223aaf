#include "jit/compile/Compiler.h"

#include "jit/FatalErrors.h"
#include "jit/compile/DataModule.h"
#include "jit/compile/Importer.h"
#include "jit/compile/Toolchain.h"
#include "jit/compile/Verify.h"
#include "passes/BindFMV.h"
#include "passes/DebugInfo.h"
#include "passes/InlineAssembly.h"
#include "passes/Instrument.h"
#include "passes/Labels.h"
#include "passes/ThreadLocals.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <sys/uio.h>
#include <unistd.h>

using namespace llvm;

namespace hone::jit {
namespace {

bool hasCoroutines(const Module &module) {
  return any_of(module, [](const Function &function) {
    return function.isIntrinsic() && function.getName().starts_with("llvm.coro.");
  });
}

/// The code generator's own messages for an instruction that the target lacks rarely name it.
std::string listTargetIntrinsics(const Module &module) {
  std::string names;
  for (const Function &function : module)
    if (function.isTargetIntrinsic() && !function.use_empty())
      names += (names.empty() ? "" : ", ") + function.getName().str();
  return names;
}

bool readsFiles(const Module &module) {
  auto includes = [](StringRef text) {
    return text.contains(".incbin") || text.contains(".include");
  };
  return includes(module.getModuleInlineAsm()) || any_of(module, [&](const Function &function) {
           return any_of(passes::findInlineAssembly(function), includes);
         });
}

std::vector<const Symbol *> findCertainCallees(Function &function, const SymbolTable &table) {
  const DominatorTree dominators(function);
  BasicBlock *last = nullptr;
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()))
      last = last ? dominators.findNearestCommonDominator(last, &block) : &block;
  std::vector<const Symbol *> callees;
  for (const DomTreeNode *node = dominators.getNode(last ? last : &function.front()); node;
       node = node->getIDom())
    for (const Instruction &instruction : reverse(*node->getBlock()))
      if (auto *call = dyn_cast<CallBase>(&instruction); call && call->getCalledFunction())
        if (const Symbol *callee = table.find(call->getCalledFunction()->getName());
            callee && callee->kind == Symbol::Kind::Function && !callee->state)
          callees.push_back(callee);
  std::ranges::reverse(callees);
  return callees;
}

/// Of the function or the loop that a module is about to be compiled for.
SourcePlace findPlace(const Module &module) {
  for (const Function &function : module)
    if (const DISubprogram *source = function.getSubprogram();
        source && !function.isDeclarationForLinker())
      return {source->getFilename().str(), source->getLine()};
  return {};
}

/// The program may have unmapped the address, so the kernel does the reading.
std::optional<uint64_t> peek(uint64_t address, unsigned size) {
  uint64_t value = 0;
  const iovec local{&value, size}, remote{reinterpret_cast<void *>(address), size};
  return process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == size ? std::optional(value)
                                                                      : std::nullopt;
}

/// Saves the jump through the stub.
void callThroughSlot(Function &callee) {
  Module &module = *callee.getParent();
  for (Use &use : make_early_inc_range(callee.uses())) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    if (!call || !call->isCallee(&use) || call->hasFnAttr(Attribute::ReturnsTwice))
      continue;
    IRBuilder<> builder(call);
    GlobalVariable *slot =
        module.getOrInsertGlobal((callee.getName() + slotSuffix).str(), builder.getPtrTy());
    slot->setDSOLocal(true);
    LoadInst *code = builder.CreateLoad(builder.getPtrTy(), slot);
    code->setAtomic(AtomicOrdering::Unordered);
    use.set(code);
  }
}

} // namespace

void detachFromStub(Function &function, const Twine &name, bool keepRecursion) {
  const std::string stubName = function.getName().str();
  function.setName(name);
  GlobalValue &stub = passes::declareLike(function, stubName, *function.getParent());
  function.replaceUsesWithIf(&stub, [&](Use &use) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    return !isa<BlockAddress>(use.getUser()) && !(keepRecursion && call && call->isCallee(&use));
  });
  function.setDSOLocal(true);
  // It now writes counters, whatever its IR said.
  for (auto kind : {Attribute::Memory, Attribute::Speculatable, Attribute::AlwaysInline})
    function.removeFnAttr(kind);
}

Compiler::Compiler(Sources &sources, Toolchain &toolchain)
    : sources(sources), toolchain(toolchain) {}

Compiler::~Compiler() = default;

UnitReader &Compiler::reader() {
  if (!unitReader)
    unitReader = std::make_unique<UnitReader>(sources.units, sources.table, sources.dataLayout);
  return *unitReader;
}

void Compiler::abandon() {
  BuryPointer(std::move(unitReader));
  toolchain.abandon();
}

Error Compiler::guarded(function_ref<Error()> work) {
  std::optional<Error> outcome;
  if (Error fatal = surviveFatalErrors([&] { outcome = work(); })) {
    abandon();
    return fatal;
  }
  if (Error reported = reader().takeErrors()) {
    // The assembler keeps its state after an error.
    toolchain.abandon();
    return joinErrors(std::move(*outcome), std::move(reported));
  }
  return std::move(*outcome);
}

Error Compiler::compileFor(const Symbol &function, function_ref<Error()> work) {
  if (sources.dependents)
    reader().onReference = [&](const Symbol &used) { sources.dependents->add(used, function); };
  Error error = guarded(work);
  if (unitReader)
    unitReader->onReference = nullptr;
  return error;
}

Error Compiler::readUnits(unsigned first) {
  for (const auto &unit : drop_begin(sources.units, first))
    sources.table.unitNames.push_back(unit->getBufferIdentifier().str());
  for (unsigned unit = first; unit < sources.units.size(); ++unit)
    if (Error error = guarded([&] { return readUnit(unit); }))
      return createFileError(sources.table.unitNames[unit], std::move(error));
  return Error::success();
}

Error Compiler::readUnit(unsigned unit) {
  Expected<Module &> module = reader().open(unit);
  if (module && hasCoroutines(*module)) {
    // Splitting makes new functions, which need stubs, so it can't wait for a first call.
    if (Error error = module->materializeAll())
      return error;
    if (Error error = verify(*module))
      return error;
    toolchain.preparation().lowerCoroutines(*module);
    SmallVector<char, 0> bitcode;
    raw_svector_ostream stream(bitcode);
    WriteBitcodeToFile(*module, stream);
    reader().close(unit);
    sources.units[unit] = std::make_unique<SmallVectorMemoryBuffer>(
        std::move(bitcode), sources.table.unitNames[unit], /*RequiresNullTerminator=*/false);
    module = reader().open(unit);
  }
  if (!module)
    return module.takeError();
  return sources.table.addUnit(*module, unit, sources.cpu.model,
                               [&](Function &function) { return reader().materialize(function); });
}

void Compiler::prepare(Function &function) {
  passes::foldCpuQueries(function, sources.cpu.model);
  if (!function.hasFnAttribute(Attribute::Naked))
    toolchain.preparation().prepare(function);
}

Expected<std::unique_ptr<Module>> Compiler::extractPrepared(const Symbol &function) {
  Expected<Module &> unit = reader().open(function.unit);
  if (!unit)
    return unit.takeError();
  std::unique_ptr<Module> module = passes::createModuleLike(*unit, sourceName(function.name));
  Expected<Function &> body = reader().copyBody(function, *module);
  if (!body)
    return body.takeError();
  prepare(*body);
  return module;
}

void Compiler::lowerReferences(Module &module, bool callThroughSlots) const {
  if (readsFiles(module))
    sources.isCacheable = false;
  passes::lowerThreadLocals(module);
  SmallVector<Function *> stubs;
  for (GlobalValue &global : module.global_values()) {
    const Symbol *symbol = sources.table.find(global.getName());
    if (!symbol)
      continue;
    global.setDSOLocal(symbol->isNear());
    if (auto *function = dyn_cast<Function>(&global);
        function && symbol->slot && (symbol->isNear() || symbol->nativeTier))
      stubs.push_back(function);
  }
  if (callThroughSlots)
    for (Function *stub : stubs)
      callThroughSlot(*stub);
}

void Compiler::generate(const Symbol &function, Module &module, CodeGenerator &generator,
                        Code &code) const {
  passes::finishDebugInfo(module);
  if (sources.keepsIr && sources.keepsIr(sourceName(function.name)))
    raw_string_ostream(code.ir) << module;
  code.object = generator.generate(module);
}

Expected<std::string> Compiler::compileData(unsigned firstUnit) {
  std::string object;
  if (Error error = guarded([&]() -> Error {
        auto module = createDataModule(sources, firstUnit, reader(),
                                       [&](Function &pinned) { prepare(pinned); });
        if (!module)
          return module.takeError();
        if ((*module)->global_values().empty() && (*module)->getModuleInlineAsm().empty())
          return Error::success();
        lowerReferences(**module, /*callThroughSlots=*/false);
        // Something has to name the object for it to be linked.
        (*module)
            ->getOrInsertGlobal("hone.data." + std::to_string(firstUnit),
                                Type::getInt8Ty(reader().context))
            ->setInitializer(ConstantInt::get(Type::getInt8Ty(reader().context), 0));
        object = toolchain.fastGenerator().generate(**module);
        return Error::success();
      }))
    return error;
  return object;
}

Expected<BaselineCode> Compiler::compileBaseline(const Symbol &symbol, bool instrumented) {
  BaselineCode code;
  std::string intrinsics;
  if (Error error = compileFor(symbol, [&]() -> Error {
        Expected<std::unique_ptr<Module>> module = extractPrepared(symbol);
        if (!module)
          return module.takeError();
        Function &function = *(*module)->getFunction(symbol.name);
        code.place = findPlace(**module);
        const bool isDebugged = passes::keepEmittedDebugInfo(function);
        code.certainCallees = findCertainCallees(function, sources.table);
        detachFromStub(function, symbol.objectName(baselineSuffix), /*keepRecursion=*/false);
        if (instrumented && !function.hasOptNone() && !function.hasFnAttribute(Attribute::Naked))
          code.layout = passes::instrument(function, (function.getName() + wordsSuffix).str());
        // A debugger steps over a call to a stub.
        lowerReferences(**module, /*callThroughSlots=*/isDebugged);
        intrinsics = listTargetIntrinsics(**module);
        generate(symbol, **module, toolchain.fastGenerator(), code);
        return Error::success();
      })) {
    // A fatal error takes the reader with it.
    if (intrinsics.empty() || unitReader)
      return error;
    // The code generator's message is a dump of its own structures.
    consumeError(std::move(error));
    return createStringError(
        "cannot generate code: the function's CPU features lack what it needs for " + intrinsics);
  }
  return code;
}

Expected<OptimizedCode> Compiler::optimize(const OptimizeRequest &request) {
  OptimizedCode code;
  if (Error error = compileFor(*request.function, [&]() -> Error {
        if (request.countGuards)
          reader().takeRemarks();
        Expected<std::unique_ptr<Module>> built = importHotCode(*this, request, code.inlined);
        if (!built)
          return built.takeError();
        Module &module = **built;
        auto *type = ArrayType::get(Type::getInt64Ty(module.getContext()),
                                    passes::FirstHits + passes::maximumGuards);
        GlobalVariable *words = module.getOrInsertGlobal(request.name + wordsSuffix.str(), type);
        words->setInitializer(Constant::getNullValue(type));
        words->setDSOLocal(true);

        code.place = findPlace(module);
        toolchain.optimization().optimize(module, {words, &code.log, request.specializeEverything,
                                                   request.countGuards, request.watchMisses,
                                                   request.watchMisses ? peek : nullptr});
        if (toolchain.shouldContinue && !toolchain.shouldContinue())
          return Error::success();
        if (request.countGuards)
          append_range(code.log.remarks, reader().takeRemarks());
        erase_if(code.inlined, [&](StringRef name) {
          const Function *callee = module.getFunction(name);
          return callee && any_of(callee->uses(), [](const Use &use) {
                   auto *call = dyn_cast<CallBase>(use.getUser());
                   return call && call->isCallee(&use);
                 });
        });
        for (Function &function : module)
          passes::raiseComputedGotos(function);
        lowerReferences(module, /*callThroughSlots=*/true);
        generate(*request.function, module, toolchain.optimizingGenerator(), code);
        return Error::success();
      }))
    return error;
  return code;
}

} // namespace hone::jit
