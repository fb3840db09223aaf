#include "passes/CountWork.h"

#include "passes/Profile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace hone::passes {

PreservedAnalyses CountWorkPass::run(Function &function, FunctionAnalysisManager &analyses) {
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  const BlockFrequencyInfo &frequencies = analyses.getResult<BlockFrequencyAnalysis>(function);
  auto frequency = [&](const BasicBlock &block) {
    return std::max<double>(1, frequencies.getBlockFreq(&block).getFrequency());
  };

  SmallMapVector<BasicBlock *, double, 8> workPerPass;
  for (const BasicBlock &block : function) {
    const Loop *loop = loops.getLoopFor(&block);
    // The tightest loops are left alone: the profile says how long they run.
    if (loop && loop->isInnermost() && !loop->isOutermost())
      loop = loop->getParentLoop();
    BasicBlock *counting = loop ? loop->getHeader() : &function.front();
    workPerPass[counting] += double(block.size()) * frequency(block) / frequency(*counting);
  }

  for (auto [block, work] : workPerPass) {
    IRBuilder<> builder(block, block->getFirstInsertionPt());
    Value *word = builder.CreateConstGEP1_64(builder.getInt64Ty(), &state, Work);
    LoadInst *sum = builder.CreateLoad(builder.getInt64Ty(), word);
    sum->setAtomic(AtomicOrdering::Unordered);
    builder.CreateStore(builder.CreateAdd(sum, builder.getInt64(std::min(work, 1e9))), word)
        ->setAtomic(AtomicOrdering::Unordered);
  }
  return PreservedAnalyses::none();
}

} // namespace hone::passes
