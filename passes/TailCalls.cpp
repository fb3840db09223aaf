#include "passes/TailCalls.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// The call in `from` whose result `exit` puts together again, when it is reached from there.
CallInst *findForwardedCall(ReturnInst &exit, BasicBlock &from) {
  auto body = make_range(from.rbegin(), from.rend());
  auto last = find_if_not(drop_begin(body), IsaPred<ExtractValueInst, InsertValueInst>);
  auto *call = last == from.rend() ? nullptr : dyn_cast<CallInst>(&*last);
  Type *type = exit.getReturnValue()->getType();
  if (!call || call->getType() != type || call == exit.getReturnValue())
    return nullptr;
  for (unsigned index = 0; index < type->getStructNumElements(); ++index) {
    Value *member = FindInsertedValue(exit.getReturnValue(), index);
    if (member && &from != exit.getParent())
      member = member->DoPHITranslation(exit.getParent(), &from);
    auto *part = dyn_cast_if_present<ExtractValueInst>(member);
    if (!part || part->getAggregateOperand() != call || part->getIndices() != ArrayRef(index))
      return nullptr;
  }
  return call;
}

/// Clang takes a returned structure apart and puts it together again, which hides a tail call.
void returnStructuresWhole(Function &function) {
  for (BasicBlock &block : function) {
    BasicBlock *next = block.getSingleSuccessor();
    auto *exit = dyn_cast<ReturnInst>((next ? next : &block)->getTerminator());
    if (!exit || (next && !all_of(*next, IsaPred<PHINode, InsertValueInst, ReturnInst>)))
      continue;
    if (CallInst *call = findForwardedCall(*exit, block)) {
      if (next)
        next->removePredecessor(&block);
      while (&block.back() != call) {
        if (!block.back().use_empty())
          block.back().replaceAllUsesWith(PoisonValue::get(block.back().getType()));
        block.back().eraseFromParent();
      }
      ReturnInst::Create(function.getContext(), call, &block);
    }
  }
}

} // namespace

bool exposeTailCalls(Function &function) {
  if (function.getReturnType()->isStructTy())
    returnStructuresWhole(function);
  auto endsInCall = [](BasicBlock *block, Value *result) {
    Instruction *last = block->getTerminator()->getPrevNode();
    auto *call = dyn_cast_if_present<CallInst>(last);
    return call && !isa<IntrinsicInst>(call) && (!result || result == call);
  };
  bool found = false;
  SmallVector<ReturnInst *> exits;
  for (BasicBlock &block : function)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
      exits.push_back(exit);
  while (!exits.empty()) {
    ReturnInst *exit = exits.pop_back_val();
    BasicBlock *block = exit->getParent();
    Value *result = exit->getReturnValue();
    found |= endsInCall(block, result);
    if (&*block->getFirstNonPHIIt() != exit)
      continue;
    for (BasicBlock *predecessor : to_vector(predecessors(block))) {
      auto *jump = dyn_cast<BranchInst>(predecessor->getTerminator());
      if (!jump || jump->isConditional())
        continue;
      result = exit->getReturnValue();
      if (endsInCall(predecessor,
                     result ? result->DoPHITranslation(block, predecessor) : nullptr) ||
          &*predecessor->getFirstNonPHIIt() == jump)
        exits.push_back(FoldReturnIntoUncondBranch(exit, block, predecessor));
    }
  }
  return found;
}

} // namespace hone::passes
