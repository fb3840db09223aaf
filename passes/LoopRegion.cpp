#include "passes/LoopRegion.h"

#include "passes/ProbePlan.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr unsigned maximumObserved = 32;
/// Baseline code spells out each crossing, so a loop with more of them isn't worth it.
constexpr unsigned maximumCrossings = 2000;

bool isTiedToFrame(const Instruction &instruction) {
  if (isa<ReturnInst, IndirectBrInst, CallBrInst, AllocaInst>(instruction) ||
      instruction.getType()->isTokenTy() || any_of(instruction.operands(), IsaPred<BlockAddress>))
    return true;
  auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return false;
  switch (call->getIntrinsicID()) {
  case Intrinsic::vastart:
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
  case Intrinsic::frameaddress:
  case Intrinsic::returnaddress:
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::eh_dwarf_cfa:
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_unwind_init:
    return true;
  default:
    return call->hasFnAttr(Attribute::ReturnsTwice);
  }
}

bool isMarker(const Value &user, Intrinsic::ID kind) {
  auto *marker = dyn_cast<IntrinsicInst>(&user);
  return marker && marker->getIntrinsicID() == kind;
}

class RegionFinder {
public:
  RegionFinder(const Loop &loop, const LoopInfo &loopInfo, const DominatorTree &dominators)
      : loop(loop), loopInfo(loopInfo), dominators(dominators),
        dataLayout(loop.getHeader()->getDataLayout()) {
    region.header = loop.getHeader();
  }

  std::optional<LoopRegion> find() {
    region.blocks.insert_range(loop.blocks());
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block) {
        if (isTiedToFrame(instruction))
          return std::nullopt;
        if (isMarker(instruction, Intrinsic::lifetime_start))
          if (auto *slot = dyn_cast<AllocaInst>(instruction.getOperand(0)))
            tryToOwn(*slot, instruction);
      }
    if (!addLandingPads())
      return std::nullopt;
    findInputs();
    if (!findExits())
      return std::nullopt;
    return std::move(region);
  }

private:
  bool canJoin(BasicBlock &block) const {
    return loop.contains(&block) ||
           (!dominators.dominates(&block, region.header) && !loopInfo.isLoopHeader(&block) &&
            none_of(block, isTiedToFrame));
  }

  /// A slot in the baseline frame can't be split into registers, and C++ has one for each
  /// temporary. So the region takes those whose whole life fits in it.
  void tryToOwn(AllocaInst &slot, const Instruction &start) {
    SmallPtrSet<const BasicBlock *, 8> ends;
    for (const User *user : slot.users()) {
      if (user != &start && isMarker(*user, Intrinsic::lifetime_start))
        return;
      if (auto *end = cast<Instruction>(user); isMarker(*end, Intrinsic::lifetime_end))
        if (end->getParent() != start.getParent() || start.comesBefore(end))
          ends.insert(end->getParent());
    }
    SmallSetVector<BasicBlock *, 16> alive;
    alive.insert(const_cast<BasicBlock *>(start.getParent()));
    for (size_t index = 0; index < alive.size(); ++index) {
      if (ends.contains(alive[index]))
        continue;
      for (BasicBlock *next : successors(alive[index]))
        if (next == region.header || (alive.insert(next) && !canJoin(*next)))
          return;
    }
    if (!slot.isStaticAlloca() || any_of(slot.users(), [&](User *user) {
          return !alive.contains(cast<Instruction>(user)->getParent());
        }))
      return;
    region.blocks.insert_range(alive);
    region.locals.push_back(&slot);
  }

  bool addLandingPads() {
    for (size_t index = 0; index < region.blocks.size(); ++index)
      if (auto *invoke = dyn_cast<InvokeInst>(region.blocks[index]->getTerminator()))
        if (region.blocks.insert(invoke->getUnwindDest()) && !canJoin(*invoke->getUnwindDest()))
          return false;
    return true;
  }

  void findInputs() {
    SmallSetVector<Value *, 16> inputs;
    for (BasicBlock *block : region.blocks)
      for (Instruction &instruction : *block)
        for (Use &use : instruction.operands()) {
          auto *phi = dyn_cast<PHINode>(&instruction);
          if (phi && !region.blocks.contains(phi->getIncomingBlock(use)))
            continue;
          auto *definition = dyn_cast<Instruction>(use);
          if (isa<Argument>(use) ||
              (definition && !region.blocks.contains(definition->getParent()) &&
               !is_contained(region.locals, definition)))
            inputs.insert(use);
        }

    SmallVector<Value *> others;
    for (Value *input : inputs) {
      if (!isObservable(*input->getType()) || region.observedCount == maximumObserved) {
        others.push_back(input);
        continue;
      }
      region.inputs.add(input, dataLayout);
      ++region.observedCount;
    }
    append_range(others, make_pointer_range(region.header->phis()));
    for (Value *input : others)
      region.inputs.add(input, dataLayout);
  }

  /// Baseline code can reach the region's blocks outside the loop by ways of its own, so a use in
  /// one of those counts too.
  bool isNeededAfterwards(const Instruction &definition) const {
    return any_of(definition.users(), [&](const User *user) {
      const BasicBlock *block = cast<Instruction>(user)->getParent();
      return !loop.contains(block) && (block != definition.getParent() || isa<PHINode>(user));
    });
  }

  bool findExits() {
    SmallVector<Instruction *> outputs;
    for (BasicBlock *block : region.blocks)
      for (Instruction &instruction : *block)
        if (isNeededAfterwards(instruction))
          outputs.push_back(&instruction);

    size_t crossings = region.inputs.slots.size();
    for (BasicBlock *from : region.blocks)
      for (BasicBlock *to : SmallSetVector<BasicBlock *, 4>(from_range, successors(from))) {
        if (region.blocks.contains(to))
          continue;
        LoopRegion::Exit exit{from, to, {}};
        // No run takes an edge to `unreachable`, so it needs no values.
        if (!isa<UnreachableInst>(to->front()))
          for (Instruction *output : outputs)
            if (dominators.dominates(output->getParent(), from) &&
                (!output->isTerminator() || output->getParent() == from ||
                 dominators.dominates(output, from)))
              exit.outputs.add(output, dataLayout);
        crossings += 1 + exit.outputs.slots.size();
        region.exits.push_back(std::move(exit));
      }
    return crossings <= maximumCrossings;
  }

  const Loop &loop;
  const LoopInfo &loopInfo;
  const DominatorTree &dominators;
  const DataLayout &dataLayout;
  LoopRegion region;
};

} // namespace

void FrameLayout::add(Value *value, const DataLayout &dataLayout) {
  slots.emplace_back(value, size);
  size += alignTo(dataLayout.getTypeAllocSize(value->getType()).getKnownMinValue(), alignment);
}

std::optional<LoopRegion> findRegion(const Loop &loop, const LoopInfo &loopInfo,
                                     const DominatorTree &dominators) {
  if (loop.getHeader()->isEHPad())
    return std::nullopt;
  return RegionFinder(loop, loopInfo, dominators).find();
}

void pinExceptionSelectors(Function &function) {
  if (!function.hasPersonalityFn())
    return;
  SmallDenseMap<Value *, unsigned> types;
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isMarker(instruction, Intrinsic::eh_typeid_for)) {
      Value *type = instruction.getOperand(0);
      const unsigned number = types.try_emplace(type, types.size() + 1).first->second;
      instruction.replaceAllUsesWith(ConstantInt::get(instruction.getType(), number));
      instruction.eraseFromParent();
    }
  if (types.empty())
    return;

  for (BasicBlock &block : function) {
    LandingPadInst *pad = block.getLandingPadInst();
    if (!pad)
      continue;
    const SmallVector<Use *> uses(make_pointer_range(pad->uses()));
    IRBuilder<> builder(pad->getNextNode());
    Value *selector = builder.CreateExtractValue(pad, 1);
    // A negative selector means that an exception specification was broken.
    Value *pinned = builder.CreateBinaryIntrinsic(Intrinsic::smin, selector, builder.getInt32(0));
    for (Value *type : pad->operands()) {
      if (!types.contains(type))
        continue;
      Value *own = builder.CreateIntrinsic(Intrinsic::eh_typeid_for, {type->getType()}, {type});
      pinned = builder.CreateSelect(builder.CreateICmpEQ(selector, own),
                                    builder.getInt32(types[type]), pinned);
    }
    Value *replacement = builder.CreateInsertValue(pad, pinned, 1);
    for (Use *use : uses)
      use->set(replacement);
  }
}

} // namespace hone::passes
