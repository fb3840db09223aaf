#include "jit/compile/Importer.h"

#include "jit/compile/UnitReader.h"
#include "passes/Annotate.h"
#include "passes/Continuation.h"
#include "passes/InlineByFrequency.h"
#include "passes/Retarget.h"
#include "passes/Specialize.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::jit {
namespace {

class Importer {
public:
  Importer(Compiler &compiler, const OptimizeRequest &request)
      : compiler(compiler), sources(compiler.sources), request(request) {}

  Expected<std::unique_ptr<Module>> run(std::vector<std::string> &imported) {
    if (Error error = compiler.extractPrepared(*request.function).moveInto(module))
      return error;
    Expected<Function &> root = createRoot();
    if (!root)
      return root.takeError();
    passes::inlineByFrequency(
        *root, loopHeader ? *loopHeader : root->front(), usesProfile,
        [&](Function &callee, unsigned sizeLimit) { return import(callee, sizeLimit); }, imported);
    importConstants();

    const std::string features = "+" + join(sources.cpu.features, ",+");
    for (Function &function : *module)
      if (!function.isDeclaration())
        passes::retarget(function, sources.cpu.name, features);
    return std::move(module);
  }

private:
  Constant *describe(Type &type, uint64_t bits) {
    if (!type.isPointerTy()) {
      const APInt value(type.getPrimitiveSizeInBits(), bits, false, /*implicitTrunc=*/true);
      if (type.isIntegerTy())
        return ConstantInt::get(&type, value);
      return ConstantFP::get(&type, APFloat(type.getFltSemantics(), value));
    }
    if (!bits)
      return Constant::getNullValue(&type);
    const Symbol *symbol = sources.findByAddress(bits);
    if (!symbol)
      return nullptr;
    Expected<GlobalValue &> model = compiler.reader().find(*symbol);
    if (!model) {
      consumeError(model.takeError());
      return nullptr;
    }
    // A pointer to a section's first member may be meant for all of them.
    if (isa<GlobalVariable>(*model) && model->hasSection())
      return nullptr;
    // Only pointers that are known to be in bounds can be ordered.
    IRBuilder<> builder(type.getContext());
    return cast<Constant>(builder.CreateInBoundsPtrAdd(
        compiler.reader().declare(*symbol, *model, *module),
        builder.getInt64(bits - reinterpret_cast<uint64_t>(symbol->address))));
  }

  auto describer() { return std::bind_front(&Importer::describe, this); }

  /// The function that holds the code to optimize.
  Expected<Function &> createRoot() {
    Function &function = *module->getFunction(request.function->name);
    const std::optional<Observations> seen = request.observe(*request.function);
    usesProfile = seen && !function.hasFnAttribute(noSpecializeTag);
    if (!usesProfile)
      passes::remarkOn(function, seen ? "it is marked hone_no_specialize"
                                      : "it was optimized at its first call, without a profile");
    const passes::ProbePlan plan(function);
    if (seen && seen->size != plan.layout().size)
      return createStringError("its baseline code was made from other IR");
    if (request.site)
      return createLoopRoot(plan, *seen);

    if (usesProfile) {
      passes::annotate(plan, seen->profile, describer(), /*noteArguments=*/false);
      passes::attachSamples(function, plan.arguments, seen->profile.inputSamples[0], describer());
    }
    detachFromStub(function, request.name, /*keepRecursion=*/true);
    return function;
  }

  Expected<Function &> createLoopRoot(const passes::ProbePlan &plan, const Observations &seen) {
    passes::pinExceptionSelectors(plan.function);
    const auto region =
        passes::findRegion(*plan.loops[request.site - 1], plan.loopInfo, plan.dominators);
    if (!region)
      return createStringError("its loop is tied to its frame");
    if (usesProfile)
      passes::annotate(plan, seen.profile, describer(), /*noteArguments=*/false);
    ValueToValueMapTy map;
    Function &body = *passes::createContinuation(*region, request.name, map).body;
    body.addFnAttr(passes::continuationTag);
    loopHeader = cast<BasicBlock>(map[region->header]);

    SmallVector<Argument *> observed;
    for (auto [slot, argument] :
         zip(ArrayRef(region->inputs.slots).take_front(region->observedCount), body.args()))
      observed.push_back(slot.first->getType() == argument.getType() ? &argument : nullptr);
    if (usesProfile)
      passes::attachSamples(body, observed, seen.profile.inputSamples[request.site], describer());
    plan.function.deleteBody();
    return body;
  }

  /// Prepares a callee, unless it is plain from its raw IR that it won't do. One that can't be
  /// read is simply called, and fails if that call ever happens.
  std::unique_ptr<Module> extract(const Symbol &symbol, unsigned size) {
    /// Clang's IR is at most about this many times larger than its prepared form.
    constexpr unsigned rawGrowth = 5;
    Expected<GlobalValue &> global = compiler.reader().find(symbol);
    Error error =
        global ? compiler.reader().materialize(cast<Function>(*global)) : global.takeError();
    std::unique_ptr<Module> prepared;
    if (!error && cast<Function>(*global).getInstructionCount() <= rawGrowth * size)
      error = compiler.extractPrepared(symbol).moveInto(prepared);
    consumeError(std::move(error));
    return prepared;
  }

  Function *import(Function &declaration, unsigned limit) {
    const Symbol *found = sources.table.find(declaration.getName());
    if (!found || found == request.function || !found->isCallable ||
        (found->kind != Symbol::Kind::Function && found->strength != Symbol::Strength::InlineOnly))
      return nullptr;
    const Symbol &symbol = *found;
    const std::optional<Observations> seen = usesProfile ? request.observe(symbol) : std::nullopt;
    if (seen && (seen->size > limit || seen->isBetterCalled))
      return nullptr;
    const std::unique_ptr<Module> prepared = extract(symbol, limit);
    const Function *source = prepared ? prepared->getFunction(symbol.name) : nullptr;
    if (!source || source->getInstructionCount() > limit ||
        source->hasFnAttribute(Attribute::NoInline) || source->hasFnAttribute(noSpecializeTag) ||
        !prepared->getModuleInlineAsm().empty())
      return nullptr;

    Function &callee = passes::copyFunction(*source, *module);
    callee.setLinkage(GlobalValue::AvailableExternallyLinkage);
    if (seen && seen->size == callee.getInstructionCount())
      passes::annotate(passes::ProbePlan(callee), seen->profile, describer(),
                       /*noteArguments=*/true);
    return &callee;
  }

  /// An initializer may name more constants, which join the end of the list.
  void importConstants() {
    for (GlobalVariable &variable : module->globals()) {
      const Symbol *symbol = sources.table.find(variable.getName());
      if (!symbol || !symbol->isConstant || symbol->isThreadLocal || symbol->bodyName.empty() ||
          symbol->size > largestImportedConstant)
        continue;
      Expected<GlobalValue &> global = compiler.reader().find(*symbol);
      if (!global) {
        consumeError(global.takeError());
        continue;
      }
      const auto &source = cast<GlobalVariable>(*global);
      if (source.isExternallyInitialized())
        continue;
      variable.replaceInitializer(
          compiler.reader().extractor(symbol->unit, *module).copy(*source.getInitializer()));
      variable.setLinkage(GlobalValue::AvailableExternallyLinkage);
      variable.setConstant(true);
    }
  }

  Compiler &compiler;
  const Sources &sources;
  const OptimizeRequest &request;
  std::unique_ptr<Module> module;
  const BasicBlock *loopHeader = nullptr;
  bool usesProfile = false;
};

} // namespace

Expected<std::unique_ptr<Module>> importHotCode(Compiler &compiler, const OptimizeRequest &request,
                                                std::vector<std::string> &imported) {
  return Importer(compiler, request).run(imported);
}

} // namespace hone::jit
