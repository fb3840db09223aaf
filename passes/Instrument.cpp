#include "passes/Instrument.h"

#include "passes/ProbePlan.h"
#include "passes/Resumption.h"
#include "passes/native/Format.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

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
    Resumptions resumptions(function, regions, arguments.size);
    BasicBlock *nativeHeader =
        function.hasFnAttribute(native::loopTag) ? plan.loops.front()->getHeader() : nullptr;

    addProbes();
    addCounters();
    addSite(0, function.front().getFirstNonPHIOrDbgOrAlloca(), arguments, resumptions);
    for (auto [index, region] : enumerate(regions)) {
      addSite(index + 1, plan.loops[index]->getHeader()->getFirstInsertionPt(),
              region ? region->inputs : FrameLayout(), resumptions);
      layout.sites[index + 1].inputCount = region ? region->observedCount : 0;
      layout.sites[index + 1].canEnter = region.has_value();
    }
    resumptions.mergeOutputs();
    if (nativeHeader)
      returnAfterOneTrip(*nativeHeader);
    return layout;
  }

private:
  Value *word(size_t index) {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), words, index);
  }

  Value *add(Value *address, int64_t amount) {
    Value *sum = builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), address),
                                   builder.getInt64(amount));
    builder.CreateStore(sum, address);
    return sum;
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
    builder.SetCurrentDebugLocation({});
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

  void addSite(unsigned site, BasicBlock::iterator position, const FrameLayout &inputs,
               const Resumptions &resumptions) {
    BasicBlock *head = position->getParent();
    // What a debugger is told of the arguments and phis comes before the line's first instruction.
    position.setHeadBit(false);
    BasicBlock *body = head->splitBasicBlock(position);
    BasicBlock *sample = BasicBlock::Create(builder.getContext(), "sample", &plan.function);
    head->getTerminator()->eraseFromParent();

    builder.SetInsertPoint(head);
    builder.SetCurrentDebugLocation(position->getDebugLoc());
    Value *countdown = word(site * ProfileLayout::wordsPerSite);
    builder.CreateCondBr(builder.CreateIsNeg(add(countdown, -1)), sample, body);

    builder.SetInsertPoint(sample);
    for (auto [value, offset] : inputs.slots)
      builder.CreateAlignedStore(value, resumptions.frameAt(builder, offset),
                                 FrameLayout::alignment);
    const FunctionCallee hook = plan.function.getParent()->getOrInsertFunction(
        sampleHook, builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
    Value *exit = builder.CreateCall(hook, {countdown, resumptions.frame});
    if (site)
      resumptions.dispatch(builder, site - 1, *exit);
    builder.CreateBr(body);
  }

  /// Native code is faster than this, so it gets its loop back at the first chance.
  void returnAfterOneTrip(BasicBlock &header) {
    const DominatorTree dominators(plan.function);
    SmallVector<BasicBlock *> latches;
    copy_if(predecessors(&header), std::back_inserter(latches),
            [&](BasicBlock *block) { return dominators.dominates(&header, block); });
    BasicBlock *last = SplitBlockPredecessors(&header, latches, ".return");
    Value *frame = plan.function.getArg(plan.function.arg_size() - 1);
    builder.SetInsertPoint(last->getTerminator());
    for (PHINode &phi : header.phis())
      if (const MDNode *offset = phi.getMetadata(native::frameOffsetTag))
        builder.CreateAlignedStore(
            phi.getIncomingValueForBlock(last),
            builder.CreatePtrAdd(frame, mdconst::extract<ConstantInt>(offset->getOperand(0))),
            FrameLayout::alignment);
    builder.CreateRet(builder.getInt32(0));
    header.removePredecessor(last);
    last->back().eraseFromParent();
  }

  ProbePlan plan;
  ProfileLayout layout;
  IRBuilder<> builder;
  GlobalVariable *words = nullptr;
};

} // namespace

ProfileLayout instrument(Function &function, StringRef wordsName) {
  return Instrumenter(function).run(wordsName);
}

} // namespace hone::passes
