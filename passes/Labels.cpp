#include "passes/Labels.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr StringLiteral computedGotoTag = "hone.computed.goto";

/// Depends only on the function's body, and not on which of its labels' users have been read.
SmallSetVector<const BasicBlock *, 16> listLabels(const Function &function) {
  SmallSetVector<const BasicBlock *, 16> labels;
  for (const BasicBlock &block : function)
    if (isa_and_present<IndirectBrInst>(block.getTerminator()))
      labels.insert_range(successors(&block));
  return labels;
}

void raise(SwitchInst &dispatch) {
  uint64_t last = 0;
  for (auto &handler : dispatch.cases())
    last = std::max(last, handler.getCaseValue()->getLimitedValue());
  if (!dispatch.defaultDestUnreachable() || last > 2 * dispatch.getNumCases())
    return;

  BasicBlock *block = dispatch.getParent();
  IRBuilder<> builder(&dispatch);
  SmallVector<Constant *> labels(last + 1, ConstantPointerNull::get(builder.getPtrTy()));
  for (auto &handler : dispatch.cases())
    labels[handler.getCaseValue()->getZExtValue()] = BlockAddress::get(handler.getCaseSuccessor());
  auto *type = ArrayType::get(builder.getPtrTy(), labels.size());
  auto *table = new GlobalVariable(*block->getModule(), type, /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, ConstantArray::get(type, labels));
  Value *index = builder.CreateZExtOrTrunc(dispatch.getCondition(), builder.getInt64Ty());
  IndirectBrInst *jump = builder.CreateIndirectBr(
      builder.CreateLoad(builder.getPtrTy(), builder.CreateGEP(builder.getPtrTy(), table, index)));
  for (auto &handler : dispatch.cases())
    jump->addDestination(handler.getCaseSuccessor());
  dispatch.getDefaultDest()->removePredecessor(block);
  dispatch.eraseFromParent();
}

} // namespace

bool hasComputedGoto(const Function &function) { return !listLabels(function).empty(); }

Constant *numberLabel(const BlockAddress &label) {
  const Function &function = *label.getFunction();
  auto labels = listLabels(function);
  if (!labels.contains(label.getBasicBlock()))
    labels.insert_range(make_pointer_range(function));
  const uint64_t number = 1 + (find(labels, label.getBasicBlock()) - labels.begin());
  return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(label.getContext()), number),
                                   label.getType());
}

void lowerComputedGotos(const Function &source, ValueToValueMapTy &map) {
  const auto labels = listLabels(source);
  if (labels.empty())
    return;
  LLVMContext &context = source.getContext();
  Function *copy = cast<BasicBlock>(map[&source.front()])->getParent();
  BasicBlock *nowhere = BasicBlock::Create(context, "no.label", copy);
  IRBuilder<>(nowhere).CreateUnreachable();

  for (BasicBlock &block : *copy) {
    auto *jump = dyn_cast<IndirectBrInst>(block.getTerminator());
    if (!jump)
      continue;
    SmallPtrSet<BasicBlock *, 16> destinations;
    for (BasicBlock *destination : jump->successors())
      if (!destinations.insert(destination).second)
        destination->removePredecessor(&block, /*KeepOneInputPHIs=*/true);

    IRBuilder<> builder(jump);
    SwitchInst *dispatch = builder.CreateSwitch(
        builder.CreatePtrToInt(jump->getAddress(), builder.getInt64Ty()), nowhere);
    for (auto [index, label] : enumerate(labels))
      if (auto *destination = cast<BasicBlock>(map[label]); destinations.contains(destination))
        dispatch->addCase(builder.getInt64(index + 1), destination);
    dispatch->setMetadata(computedGotoTag, MDNode::get(context, {}));
    jump->eraseFromParent();
  }
}

void raiseComputedGotos(Function &function) {
  for (BasicBlock &block : function)
    if (auto *dispatch = dyn_cast<SwitchInst>(block.getTerminator()))
      if (dispatch->getMetadata(computedGotoTag))
        raise(*dispatch);
}

} // namespace hone::passes
