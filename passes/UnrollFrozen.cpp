#include "passes/UnrollFrozen.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr size_t maximumIterations = 512;

/// The constants that `value` chooses among, through phis and selects.
SmallVector<Constant *> choicesOf(Value *value) {
  constexpr size_t searchLimit = 16;
  SmallVector<Constant *> choices;
  SmallSetVector<Value *, searchLimit> seen;
  seen.insert(value);
  for (size_t index = 0; index < std::min(seen.size(), searchLimit); ++index) {
    if (auto *phi = dyn_cast<PHINode>(seen[index]))
      seen.insert_range(phi->incoming_values());
    else if (auto *select = dyn_cast<SelectInst>(seen[index]))
      seen.insert_range(drop_begin(select->operands()));
    else if (isa<Constant>(seen[index]) && !isa<UndefValue>(seen[index]))
      choices.push_back(cast<Constant>(seen[index]));
  }
  return choices;
}

/// The one successor that a branch on a constant has, or null.
BasicBlock *decidedSuccessor(Instruction &terminator) {
  if (auto *branch = dyn_cast<BranchInst>(&terminator); branch && branch->isConditional())
    if (auto *condition = dyn_cast<ConstantInt>(branch->getCondition()))
      return branch->getSuccessor(condition->isZero());
  if (auto *choice = dyn_cast<SwitchInst>(&terminator))
    if (auto *condition = dyn_cast<ConstantInt>(choice->getCondition()))
      return choice->findCaseValue(condition)->getCaseSuccessor();
  return nullptr;
}

/// Copies only the blocks that an iteration reaches, folding as it goes. The copies' phis are
/// incomplete until the end, so it folds only what is plainly constant.
class Unroller {
public:
  Unroller(Loop &loop, LoopInfo &loops, LoopBlocksRPO &order, PHINode &cursor,
           const FrozenMemory &memory, size_t budget)
      : loop(loop), loops(loops), order(order), header(*loop.getHeader()),
        latch(*loop.getLoopLatch()), preheader(*loop.getLoopPreheader()), cursor(cursor),
        memory(memory), budget(budget) {}

  bool run(Constant &start) {
    BasicBlock &first = iterationFor(start);
    bool isWorthwhile = false;
    for (size_t index = 0; index < iterations.size(); ++index) {
      const auto [value, entry] = iterations.begin()[index];
      copyIteration(*value, *entry);
      isWorthwhile |= hasGained();
    }
    // Unrolling only the start of a long loop would just keep it from being vectorized.
    if (!isWorthwhile || isOverBudget())
      return false;
    for (auto [phi, copy] : zip(header.phis(), first.phis()))
      copy.addIncoming(phi.removeIncomingValue(&preheader, /*DeletePHIIfEmpty=*/false), &preheader);
    preheader.getTerminator()->setSuccessor(0, &first);
    return true;
  }

private:
  bool hasGained() const { return hasReadFrozenMemory && hasDecided; }
  bool isOverBudget() const { return size > budget || iterations.size() > maximumIterations; }

  BasicBlock &createBlock() {
    return *BasicBlock::Create(header.getContext(), "unrolled", header.getParent());
  }

  BasicBlock &copyOnce(BasicBlock &block, BasicBlock *&copy) {
    if (!copy) {
      copy = &createBlock();
      for (const PHINode &phi : block.phis())
        PHINode::Create(phi.getType(), 2, phi.getName(), copy);
    }
    return *copy;
  }

  BasicBlock &iterationFor(Constant &value) { return copyOnce(header, iterations[&value]); }

  Value *lookUp(Value *value) const {
    Value *copy = values.lookup(value);
    return copy ? copy : value;
  }

  /// Notes that `source` leads to `target`, as `from` leads to `to` in the loop.
  void addEdge(BasicBlock &from, BasicBlock &to, BasicBlock &source, BasicBlock &target) {
    for (auto [phi, copy] : zip(to.phis(), target.phis()))
      copy.addIncoming(lookUp(phi.getIncomingValueForBlock(&from)), &source);
  }

  void copyIteration(Constant &value, BasicBlock &entry) {
    values.clear();
    blocks = {{&header, &entry}};
    hasReadFrozenMemory = hasDecided = false;
    for (BasicBlock *block : order) {
      BasicBlock *copy = blocks.lookup(block);
      if (!copy)
        continue;
      for (auto [phi, phiCopy] : zip(block->phis(), copy->phis())) {
        Value *only = loops.isLoopHeader(block) ? nullptr : phiCopy.hasConstantValue();
        values[&phi] = &phi == &cursor ? &value : only ? only : &phiCopy;
      }
      for (Instruction &instruction : make_range(block->getFirstNonPHIIt(), block->end()))
        copyInstruction(instruction, *copy);
      connect(*block, *copy);
    }
    SmallVector<BasicBlock *> copies(make_second_range(blocks));
    SmallVector<MDNode *> scopes;
    identifyNoAliasScopesToClone(copies, scopes);
    cloneAndAdaptNoAliasScopes(scopes, copies, header.getContext(), "unrolled");
  }

  void copyInstruction(Instruction &instruction, BasicBlock &block) {
    Instruction *copy = instruction.clone();
    copy->insertInto(&block, block.end());
    copy->setMetadata(LLVMContext::MD_loop, nullptr);
    for (Use &operand : copy->operands())
      operand.set(lookUp(operand));
    if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall())
      hasDecided |= isa<Constant>(lookUp(call->getCalledOperand()));

    Value *value = ConstantFoldInstruction(copy, copy->getDataLayout());
    if (auto *select = dyn_cast<SelectInst>(copy))
      if (auto *condition = dyn_cast<ConstantInt>(select->getCondition()))
        value = condition->isOne() ? select->getTrueValue() : select->getFalseValue();
    if (!value) {
      value = memory.foldLoad(*copy);
      hasReadFrozenMemory |= value != nullptr;
    }
    if (value)
      copy->eraseFromParent();
    else
      ++size;
    values[&instruction] = value ? value : copy;
  }

  void connect(BasicBlock &block, BasicBlock &copy) {
    if (BasicBlock *only = decidedSuccessor(*copy.getTerminator())) {
      copy.getTerminator()->eraseFromParent();
      BranchInst::Create(only, &copy);
      hasDecided = true;
    }
    Instruction &terminator = *copy.getTerminator();
    for (unsigned index = 0; index < terminator.getNumSuccessors(); ++index) {
      BasicBlock &next = *terminator.getSuccessor(index);
      if (&next == &header) {
        terminator.setSuccessor(index, &createBackEdge());
        continue;
      }
      BasicBlock &target = loop.contains(&next) ? copyOnce(next, blocks[&next]) : next;
      terminator.setSuccessor(index, &target);
      addEdge(block, next, copy, target);
    }
  }

  /// Tests the cursor's next value against each that it is known to take. Jump threading removes
  /// the tests later.
  BasicBlock &createBackEdge() {
    BasicBlock &start = createBlock();
    IRBuilder<> builder(&start);
    Value *next = lookUp(cursor.getIncomingValueForBlock(&latch));
    if (hasGained() && !isOverBudget())
      for (Constant *choice : choicesOf(next)) {
        BasicBlock &iteration = iterationFor(*choice), &otherwise = createBlock();
        addEdge(latch, header, *builder.GetInsertBlock(), iteration);
        builder.CreateCondBr(builder.CreateICmpEQ(next, choice), &iteration, &otherwise);
        builder.SetInsertPoint(&otherwise);
      }
    addEdge(latch, header, *builder.GetInsertBlock(), header);
    builder.CreateBr(&header);
    return start;
  }

  Loop &loop;
  LoopInfo &loops;
  LoopBlocksRPO &order;
  BasicBlock &header, &latch, &preheader;
  PHINode &cursor;
  const FrozenMemory &memory;
  const size_t budget;
  size_t size = 0;
  /// The first block of the copy for each value of the cursor.
  MapVector<Constant *, BasicBlock *> iterations;

  // Of the iteration that is being copied.
  DenseMap<Value *, Value *> values;
  DenseMap<BasicBlock *, BasicBlock *> blocks;
  bool hasReadFrozenMemory = false, hasDecided = false;
};

} // namespace

bool unrollOverFrozenMemory(Loop &loop, LoopInfo &loops, const FrozenMemory &memory,
                            size_t budget) {
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  if (!loop.getLoopPreheader() || !loop.getLoopLatch() || !loop.isSafeToClone() ||
      containsIrreducibleCFG<const BasicBlock *>(order, loops))
    return false;
  // An attempt adds predecessors to the header, so they are all set up first.
  std::vector<std::pair<Unroller, Constant *>> attempts;
  for (PHINode &phi : loop.getHeader()->phis())
    if (auto *start = dyn_cast<Constant>(phi.getIncomingValueForBlock(loop.getLoopPreheader()));
        start && !isa<UndefValue>(start) && phi.getType()->isIntOrPtrTy())
      attempts.emplace_back(Unroller(loop, loops, order, phi, memory, budget), start);
  return any_of(attempts, [](auto &attempt) { return attempt.first.run(*attempt.second); });
}

} // namespace hone::passes
