#include "passes/ConstantOffsets.h"

#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h"

using namespace llvm;

namespace hone::passes {

PreservedAnalyses ConstantOffsetsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (SeparateConstOffsetFromGEPPass().run(function, analyses).areAllPreserved())
    return PreservedAnalyses::all();
  analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
  FunctionPassManager passes;
  passes.addPass(EarlyCSEPass());
  passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  passes.run(function, analyses);
  return PreservedAnalyses::none();
}

} // namespace hone::passes
