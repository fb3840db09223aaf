#include "passes/UnrollInner.h"

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// In instructions, for all of a function.
constexpr size_t unrollBudget = 2000;
/// A loop with no more trips than this is too short to be vectorized itself.
constexpr unsigned fewTrips = 16;
/// In elements, as for the channels of a pixel.
constexpr uint64_t longestStep = 4;

/// Whether each trip needs the last one's result, in an order that can't be changed.
bool isSequential(Loop &loop, ScalarEvolution &evolution) {
  return any_of(loop.getHeader()->phis(), [&](PHINode &phi) {
    InductionDescriptor induction;
    RecurrenceDescriptor reduction;
    return !InductionDescriptor::isInductionPHI(&phi, &loop, &evolution, induction) &&
           (!RecurrenceDescriptor::isReductionPHI(&phi, &loop, reduction) ||
            reduction.hasExactFPMath());
  });
}

bool stepsClosely(Instruction &access, const Loop &outer, ScalarEvolution &evolution) {
  const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
  auto *walk = dyn_cast<SCEVAddRecExpr>(address);
  if (walk && outer.contains(walk->getLoop()) && walk->getLoop() != &outer) {
    address = walk->getStart();
    walk = dyn_cast<SCEVAddRecExpr>(address);
  }
  if (evolution.isLoopInvariant(address, &outer))
    return isa<LoadInst>(access);
  auto *step = walk ? dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution)) : nullptr;
  return step && step->getAPInt().abs().ule(longestStep * access.getDataLayout().getTypeStoreSize(
                                                              getLoadStoreType(&access)));
}

bool couldBeVectorized(Loop &outer, ScalarEvolution &evolution) {
  if (!evolution.hasLoopInvariantBackedgeTakenCount(&outer) || isSequential(outer, evolution))
    return false;
  for (BasicBlock *block : outer.blocks())
    for (Instruction &instruction : *block) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (call && !isTriviallyVectorizable(call->getIntrinsicID()) &&
          !isa<AssumeInst, NoAliasScopeDeclInst>(call))
        return false;
      if (isa<LoadInst, StoreInst>(instruction) && !stepsClosely(instruction, outer, evolution))
        return false;
    }
  return true;
}

} // namespace

PreservedAnalyses UnrollInnerPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (analyses.getResult<LoopAnalysis>(function).empty())
    return PreservedAnalyses::all();
  analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  size_t spent = 0;
  for (Loop *outer : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    Loop *inner = outer->getSubLoops().size() == 1 ? outer->getSubLoops().front() : nullptr;
    if (!inner || !inner->isInnermost() || !inner->isLoopSimplifyForm() ||
        !outer->isLoopSimplifyForm() || hasUnrollTransformation(inner) != TM_Unspecified)
      continue;
    const unsigned trips = evolution.getSmallConstantTripCount(inner);
    const size_t size = trips * size_t(inner->getHeader()->size());
    if (!trips || inner->getNumBlocks() > 1 || spent + size > unrollBudget ||
        (trips > fewTrips && !isSequential(*inner, evolution)) ||
        !couldBeVectorized(*outer, evolution))
      continue;
    addStringMetadataToLoop(inner, "llvm.loop.unroll.full", 1);
    spent += size;
  }
  // A loop that only gained a preheader isn't worth simplifying again.
  return spent ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace hone::passes
