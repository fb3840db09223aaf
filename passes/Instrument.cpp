#include "passes/Instrument.h"

#include "passes/LoopRegion.h"
#include "passes/ProbePlan.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// Threads race on these words with plain loads and stores, which the fast instruction selector
/// handles. That is sound because baseline code is never optimized, and a lost count is harmless.
class Instrumenter {
public:
  explicit Instrumenter(Function &function)
      : plan(function), layout(plan.layout()), builder(function.getContext()) {}

  ProfileLayout run(StringRef wordsName) {
    Function &function = plan.function;
    auto *type = ArrayType::get(builder.getInt64Ty(), layout.wordCount());
    words =
        new GlobalVariable(*function.getParent(), type, /*isConstant=*/false,
                           GlobalValue::ExternalLinkage, Constant::getNullValue(type), wordsName);
    words->setDSOLocal(true);

    // The hook follows it to the caller.
    function.addFnAttr("frame-pointer", "all");
    if (!plan.loops.empty())
      pinExceptionSelectors(function);
    SmallVector<std::optional<LoopRegion>, 0> regions;
    for (const Loop *loop : plan.loops)
      regions.push_back(findRegion(*loop, plan.loopInfo, plan.dominators));
    FrameLayout arguments;
    for (Argument *argument : plan.arguments)
      arguments.add(argument, function.getDataLayout());
    createFrame(arguments, regions);

    // An exit's edge is known by its blocks, which the later steps split.
    SmallVector<SmallVector<BasicBlock *, 2>, 0> resumptions;
    for (const auto &region : regions) {
      resumptions.emplace_back();
      if (region)
        for (const LoopRegion::Exit &exit : region->exits)
          resumptions.back().push_back(resumeAfter(exit));
    }
    addProbes();
    addCounters();
    addSite(0, function.front().getFirstNonPHIOrDbgOrAlloca(), arguments, {});
    for (auto [index, region] : enumerate(regions)) {
      addSite(index + 1, plan.loops[index]->getHeader()->getFirstInsertionPt(),
              region ? region->inputs : FrameLayout(), resumptions[index]);
      layout.sites[index + 1].inputCount = region ? region->observedCount : 0;
      layout.sites[index + 1].canEnter = region.has_value();
    }
    mergeOutputs();
    return layout;
  }

private:
  Value *word(size_t index) {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), words, index);
  }
  Value *frameAt(uint64_t offset) { return builder.CreatePtrAdd(frame, builder.getInt64(offset)); }

  Value *add(Value *address, int64_t amount) {
    Value *sum = builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), address),
                                   builder.getInt64(amount));
    builder.CreateStore(sum, address);
    return sum;
  }

  void createFrame(const FrameLayout &arguments, ArrayRef<std::optional<LoopRegion>> regions) {
    uint64_t size = arguments.size;
    for (const auto &region : regions) {
      if (!region)
        continue;
      size = std::max(size, region->inputs.size);
      for (const LoopRegion::Exit &exit : region->exits)
        size = std::max(size, exit.outputs.size);
    }
    // A slot that is left behind the entry's site would become a dynamic one.
    BasicBlock &entry = plan.function.front();
    for (Instruction &instruction : make_early_inc_range(entry))
      if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && slot->isStaticAlloca())
        slot->moveBefore(entry.begin());
    builder.SetInsertPoint(entry.begin());
    frame = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), size / 8));
  }

  void addProbes() {
    for (auto [index, probe] : enumerate(plan.probes)) {
      builder.SetInsertPoint(probe->getNextNode());
      builder.CreateStore(probe, word(layout.firstProbe() + index));
    }
  }

  void addCounters() {
    size_t next = layout.firstCounter();
    for (Instruction *terminator : plan.branches) {
      if (auto *branch = dyn_cast<BranchInst>(terminator)) {
        // Indexing by the condition needs no new blocks. The second counter is the true edge's.
        builder.SetInsertPoint(branch);
        Value *taken = builder.CreateZExt(branch->getCondition(), builder.getInt64Ty());
        add(builder.CreateGEP(builder.getInt64Ty(), word(next), taken), 1);
      } else {
        countCases(cast<SwitchInst>(*terminator), next);
      }
      next += terminator->getNumSuccessors();
    }
  }

  /// Cases with one destination share the first one's counter.
  void countCases(SwitchInst &dispatch, size_t firstCounter) {
    BasicBlock *from = dispatch.getParent();
    SmallDenseMap<BasicBlock *, BasicBlock *> counting;
    for (unsigned index = 0; index < dispatch.getNumSuccessors(); ++index) {
      BasicBlock *to = dispatch.getSuccessor(index);
      if (isa<UnreachableInst>(to->front()))
        continue;
      BasicBlock *&block = counting[to];
      if (block) {
        for (PHINode &phi : to->phis())
          phi.removeIncomingValue(from);
      } else {
        block = BasicBlock::Create(builder.getContext(), "", &plan.function, to);
        builder.SetInsertPoint(block);
        add(word(firstCounter + index), 1);
        builder.CreateBr(to);
        for (PHINode &phi : to->phis())
          phi.setIncomingBlock(phi.getBasicBlockIndex(from), block);
      }
      dispatch.setSuccessor(index, block);
    }
  }

  /// Makes the block in which baseline code goes on once a continuation has taken `exit`.
  BasicBlock *resumeAfter(const LoopRegion::Exit &exit) {
    BasicBlock *block = BasicBlock::Create(builder.getContext(), "resume", &plan.function);
    builder.SetInsertPoint(block);
    for (auto [value, offset] : exit.outputs.slots)
      returned[cast<Instruction>(value)].push_back(
          builder.CreateAlignedLoad(value->getType(), frameAt(offset), FrameLayout::alignment));
    builder.CreateBr(exit.to);
    for (PHINode &phi : exit.to->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(exit.from), block);
    return block;
  }

  void addSite(unsigned site, BasicBlock::iterator position, const FrameLayout &inputs,
               ArrayRef<BasicBlock *> resumptions) {
    BasicBlock *head = position->getParent();
    BasicBlock *body = head->splitBasicBlock(position);
    BasicBlock *sample = BasicBlock::Create(builder.getContext(), "sample", &plan.function);
    head->getTerminator()->eraseFromParent();

    builder.SetInsertPoint(head);
    Value *countdown = word(site * ProfileLayout::wordsPerSite);
    builder.CreateCondBr(builder.CreateIsNeg(add(countdown, -1)), sample, body);

    builder.SetInsertPoint(sample);
    for (auto [value, offset] : inputs.slots)
      builder.CreateAlignedStore(value, frameAt(offset), FrameLayout::alignment);
    const FunctionCallee hook = plan.function.getParent()->getOrInsertFunction(
        sampleHook, builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
    Value *exit = builder.CreateCall(hook, {countdown, frame});
    // Not a `switch`, which the fast instruction selector leaves to the slow one.
    for (auto [index, resumption] : enumerate(resumptions)) {
      BasicBlock *next = BasicBlock::Create(builder.getContext(), "", &plan.function);
      builder.CreateCondBr(builder.CreateICmpEQ(exit, builder.getInt32(index + 1)), resumption,
                           next);
      builder.SetInsertPoint(next);
    }
    builder.CreateBr(body);
  }

  /// A value from a loop now also arrives from the loop's continuation.
  void mergeOutputs() {
    for (auto &[definition, loads] : returned) {
      SSAUpdater updater;
      updater.Initialize(definition->getType(), "");
      updater.AddAvailableValue(definition->getParent(), definition);
      for (LoadInst *load : loads)
        updater.AddAvailableValue(load->getParent(), load);
      for (Use *use : to_vector(make_pointer_range(definition->uses())))
        if (auto *user = cast<Instruction>(use->getUser());
            isa<PHINode>(user) || user->getParent() != definition->getParent())
          updater.RewriteUse(*use);
    }
  }

  ProbePlan plan;
  ProfileLayout layout;
  IRBuilder<> builder;
  GlobalVariable *words = nullptr;
  AllocaInst *frame = nullptr;
  MapVector<Instruction *, SmallVector<LoadInst *, 2>> returned;
};

} // namespace

ProfileLayout instrument(Function &function, StringRef wordsName) {
  return Instrumenter(function).run(wordsName);
}

} // namespace hone::passes
