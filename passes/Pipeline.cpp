#include "passes/Pipeline.h"

#include "passes/ConstantOffsets.h"
#include "passes/CountWork.h"
#include "passes/LimitUnrolling.h"
#include "passes/Prepare.h"
#include "passes/SimplifyValues.h"
#include "passes/Specialize.h"
#include "passes/StrictFP.h"
#include "passes/UnrollInner.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroEarly.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

PipelineTuningOptions tuning() {
  PipelineTuningOptions options;
  options.SLPVectorization = true;
  options.CallGraphProfile = false;
  return options;
}

/// LLVM 22's vectorizer would give several trips the same `alloca`.
void keepAllocatingLoopsScalar(Function &function, FunctionAnalysisManager &analyses) {
  for (BasicBlock &block : drop_begin(function))
    if (any_of(block, IsaPred<AllocaInst>))
      if (Loop *loop = analyses.getResult<LoopAnalysis>(function).getLoopFor(&block))
        addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
}

} // namespace

struct Pipeline::State {
  explicit State(TargetMachine *machine) : builder(machine, tuning(), std::nullopt, &callbacks) {
    builder.registerModuleAnalyses(moduleAnalyses);
    builder.registerCGSCCAnalyses(graphAnalyses);
    builder.registerFunctionAnalyses(functionAnalyses);
    builder.registerLoopAnalyses(loopAnalyses);
    builder.crossRegisterProxies(loopAnalyses, functionAnalyses, graphAnalyses, moduleAnalyses);
  }

  /// Results are keyed by address, and the next module may reuse these.
  void forget() {
    loopAnalyses.clear();
    functionAnalyses.clear();
    graphAnalyses.clear();
    moduleAnalyses.clear();
  }

  PassInstrumentationCallbacks callbacks;
  PassBuilder builder;
  LoopAnalysisManager loopAnalyses;
  FunctionAnalysisManager functionAnalyses;
  CGSCCAnalysisManager graphAnalyses;
  ModuleAnalysisManager moduleAnalyses;
};

Pipeline::Pipeline(TargetMachine *machine, std::function<bool()> shouldContinue)
    : state(std::make_unique<State>(machine)) {
  if (shouldContinue)
    state->callbacks.registerShouldRunOptionalPassCallback(
        [ask = std::move(shouldContinue)](StringRef, const Any &) { return ask(); });
}

Pipeline::~Pipeline() = default;

void Pipeline::prepare(Function &function) {
  PreparePass().run(function, state->functionAnalyses);
  state->forget();
}

void Pipeline::lowerCoroutines(Module &module) {
  ModulePassManager passes;
  passes.addPass(CoroEarlyPass());
  passes.addPass(AlwaysInlinerPass());
  passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass(/*OptimizeFrame=*/true)));
  passes.addPass(CoroCleanupPass());
  passes.run(module, state->moduleAnalyses);
  state->forget();
}

void Pipeline::optimize(Module &module, const SpecializeOptions &options) {
  const OptimizationLevel level = OptimizationLevel::O3;
  constexpr auto phase = ThinOrFullLTOPhase::None;
  PassBuilder &builder = state->builder;

  ModulePassManager early;
  early.addPass(SpecializeArgumentsPass(options));
  early.addPass(createModuleToFunctionPassAdaptor(SpecializeLoopsPass(options)));
  early.addPass(SimplifyValuesPass());
  early.addPass(builder.buildModuleSimplificationPipeline(level, phase));
  early.run(module, state->moduleAnalyses);

  for (Function &function : module)
    if (function.hasAvailableExternallyLinkage())
      function.deleteBody();
  state->forget();
  state->moduleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    auto runAndSimplify = [&](auto pass) {
      if (!pass.run(function, state->functionAnalyses).areAllPreserved())
        builder.buildFunctionSimplificationPipeline(level, phase)
            .run(function, state->functionAnalyses);
    };
    runAndSimplify(SpecializeNotesPass(options));
    runAndSimplify(UnrollInnerPass());
    keepAllocatingLoopsScalar(function, state->functionAnalyses);
  }

  ModulePassManager late;
  late.addPass(createModuleToFunctionPassAdaptor(StrictFPPass()));
  late.addPass(createModuleToFunctionPassAdaptor(LimitUnrollingPass()));
  late.addPass(builder.buildModuleOptimizationPipeline(level, phase));
  late.addPass(createModuleToFunctionPassAdaptor(ConstantOffsetsPass()));
  if (options.countGuards && options.state)
    late.addPass(createModuleToFunctionPassAdaptor(CountWorkPass(*options.state)));
  late.run(module, state->moduleAnalyses);
  state->forget();
}

} // namespace hone::passes
