#include "passes/ConstantOffsets.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h"

using namespace llvm;

namespace hone::passes {

namespace {

/// LLVM 22 moves a constant out of `sext(trunc(x + c))`, as if the truncation couldn't wrap.
bool truncatesSum(const Instruction &instruction) {
  using namespace PatternMatch;
  return match(&instruction, m_Trunc(m_ZExtOrSExtOrSelf(m_CombineOr(
                                 m_AddLike(m_Value(), m_Value()), m_Sub(m_Value(), m_Value()))))) &&
         !all_of(instruction.users(), IsaPred<StoreInst>);
}

} // namespace

PreservedAnalyses ConstantOffsetsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (any_of(instructions(function), truncatesSum) ||
      SeparateConstOffsetFromGEPPass().run(function, analyses).areAllPreserved())
    return PreservedAnalyses::all();
  analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
  FunctionPassManager passes;
  passes.addPass(EarlyCSEPass());
  passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  passes.run(function, analyses);
  return PreservedAnalyses::none();
}

} // namespace hone::passes
