// Registers hone's passes with opt.
#include "passes/AArch64Model.h"
#include "passes/Annotate.h"
#include "passes/BindFMV.h"
#include "passes/ConstantOffsets.h"
#include "passes/Instrument.h"
#include "passes/LimitUnrolling.h"
#include "passes/PinFloatingPoint.h"
#include "passes/Prepare.h"
#include "passes/SimplifyValues.h"
#include "passes/Specialize.h"
#include "passes/StrictFP.h"
#include "passes/UnrollInner.h"
#include "passes/X86Model.h"
#include "passes/plugin/FoldEstimatePrinter.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace hone::passes {
namespace {

using InnerPipeline = ArrayRef<PassBuilder::PipelineElement>;

/// The JIT does this as it imports each function.
struct PromoteLikelyCallsPass : PassInfoMixin<PromoteLikelyCallsPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    promoteLikelyCalls(function);
    return PreservedAnalyses::none();
  }
};

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (Function &function : module)
      if (!function.isDeclaration() && !function.hasOptNone() &&
          !function.hasFnAttribute(Attribute::Naked))
        instrument(function, (function.getName() + ".words").str());
    return PreservedAnalyses::none();
  }
};

void addSpecialize(ModulePassManager &passes) {
  passes.addPass(createModuleToFunctionPassAdaptor(PromoteLikelyCallsPass()));
  passes.addPass(SpecializeArgumentsPass());
  passes.addPass(createModuleToFunctionPassAdaptor(SpecializeLoopsPass()));
  passes.addPass(createModuleToFunctionPassAdaptor(SpecializeNotesPass()));
}

/// The CPU needn't be one that this machine can run, or even of its instruction set.
Expected<std::optional<CpuModel>> parseCpu(StringRef parameter) {
  if (parameter.empty())
    return std::nullopt;
  if (!parameter.consume_front("cpu="))
    return createStringError("expected cpu=NAME, not '" + parameter + "'");
  if (x86::isCpuName(parameter))
    return x86::deriveModel(parameter, x86::featuresOf(parameter));
  if (const auto features = aarch64::featuresOf(parameter); !features.empty())
    return aarch64::deriveModel(features);
  return createStringError("unknown CPU '" + parameter + "'");
}

bool addBindFMV(StringRef name, ModulePassManager &passes) {
  auto cpu = PassBuilder::parsePassParameters(parseCpu, name, "hone-bind-fmv");
  if (!cpu) {
    errs() << "hone-bind-fmv: " << toString(cpu.takeError()) << '\n';
    return false;
  }
  passes.addPass(BindFMVPass(std::move(*cpu)));
  return true;
}

bool addModulePass(StringRef name, ModulePassManager &passes, InnerPipeline) {
  if (PassBuilder::checkParametrizedPassName(name, "hone-bind-fmv"))
    return addBindFMV(name, passes);
  if (name == "hone-instrument")
    passes.addPass(InstrumentPass());
  else if (name == "hone-specialize")
    addSpecialize(passes);
  else if (name == "hone-simplify-values")
    passes.addPass(SimplifyValuesPass());
  else if (name == "print<hone-fold-estimate>")
    passes.addPass(FoldEstimatePrinterPass());
  else
    return false;
  return true;
}

bool addFunctionPass(StringRef name, FunctionPassManager &passes, InnerPipeline) {
  if (name == "hone-prepare")
    passes.addPass(PreparePass());
  else if (name == "hone-pin-fp")
    passes.addPass(PinFloatingPointPass());
  else if (name == "hone-constant-offsets")
    passes.addPass(ConstantOffsetsPass());
  else if (name == "hone-unroll-inner")
    passes.addPass(UnrollInnerPass());
  else if (name == "hone-limit-unrolling")
    passes.addPass(LimitUnrollingPass());
  else if (name == "hone-strict-fp")
    passes.addPass(StrictFPPass());
  else
    return false;
  return true;
}

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(addModulePass);
  builder.registerPipelineParsingCallback(addFunctionPass);
}

} // namespace
} // namespace hone::passes

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hone", LLVM_VERSION_STRING, hone::passes::registerPasses};
}
