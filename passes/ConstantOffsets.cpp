#include "passes/ConstantOffsets.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h"

using namespace llvm;

namespace hone::passes {

namespace {

/// LLVM 22 moves a constant out of `trunc(x + c)`, and out of an `inbounds` index `sext(x + c)`,
/// though either may wrap.
bool mayWrapUnnoticed(const Use &use) {
  if (!isa<SExtInst, ZExtInst, GetElementPtrInst, BinaryOperator>(use.getUser()))
    return false;
  auto *sum = dyn_cast<AddOperator>(use);
  return isa<TruncInst>(use) || (sum && isa<Instruction>(use) && !sum->hasNoSignedWrap() &&
                                 sum->getType()->getScalarSizeInBits() < 64 &&
                                 isa<SExtInst, GetElementPtrInst>(use.getUser()));
}

} // namespace

PreservedAnalyses ConstantOffsetsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  SmallVector<WeakVH> screens;
  for (Instruction &instruction : instructions(function))
    for (Use &use : instruction.operands())
      if (mayWrapUnnoticed(use)) {
        use.set(new FreezeInst(use, "", instruction.getIterator()));
        screens.push_back(use.get());
      }
  const bool changed = !SeparateConstOffsetFromGEPPass().run(function, analyses).areAllPreserved();
  for (Value *value : screens)
    if (auto *screen = cast_if_present<FreezeInst>(value)) {
      screen->replaceAllUsesWith(screen->getOperand(0));
      screen->eraseFromParent();
    }
  if (!changed)
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
  FunctionPassManager passes;
  passes.addPass(EarlyCSEPass());
  passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  passes.run(function, analyses);
  return PreservedAnalyses::none();
}

} // namespace hone::passes
