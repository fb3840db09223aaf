#include "passes/LimitUnrolling.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace hone::passes {
namespace {

bool isSlowDivision(const Instruction &instruction) {
  return instruction.isIntDivRem() &&
         !PatternMatch::match(instruction.getOperand(1), PatternMatch::m_Power2());
}

/// One that touches memory may be waiting for that instead.
bool waitsForDivision(const Loop &loop) {
  auto has = [&](auto isWanted) {
    return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, isWanted); });
  };
  return has(isSlowDivision) && !has(std::mem_fn(&Instruction::mayReadOrWriteMemory));
}

} // namespace

PreservedAnalyses LimitUnrollingPass::run(Function &function, FunctionAnalysisManager &analyses) {
  LLVMContext &context = function.getContext();
  // A short loop runs markedly slower if it straddles two cache lines.
  auto *cacheLine = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 64));
  MDNode *const hints[] = {
      MDNode::get(context, MDString::get(context, "llvm.loop.unroll.runtime.disable")),
      MDNode::get(context, {MDString::get(context, "llvm.loop.align"), cacheLine})};
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->isInnermost() && waitsForDivision(*loop))
      loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {}, hints));
  return PreservedAnalyses::all();
}

} // namespace hone::passes
