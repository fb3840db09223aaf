#include "passes/native/Gates.h"

#include "passes/Prepare.h"
#include "passes/Resumption.h"
#include "passes/native/Format.h"

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// In instructions. A smaller function gains more by being inlined than by being replaced.
constexpr unsigned smallestFunction = 32;
/// In instructions. A gate would show in the time of a smaller loop.
constexpr unsigned smallestLoop = 16;
/// The program comes back to one of the outer loops soon enough.
constexpr unsigned deepestGate = 3;
/// In instructions. An interpreter's loop is huge, yet a trip takes one short path through it.
constexpr uint32_t longestPass = 100;
constexpr uint32_t guessedTrips = 4;
constexpr uint64_t heaviestSite = 1 << 24;

bool isSlow(const Instruction &instruction) {
  return (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) ||
         (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction));
}

bool isWorthReplacing(const Function &function) {
  return !function.hasFnAttribute(Attribute::Cold) &&
         (function.getInstructionCount() >= smallestFunction ||
          any_of(instructions(function), [](const Instruction &instruction) {
            return instruction.isIntDivRem() && isSlow(instruction);
          }));
}

/// A gate in each trip would keep a loop from being vectorized, so only others get one.
bool canAffordGate(Loop &loop, ScalarEvolution &evolution) {
  if (loop.getLoopDepth() > deepestGate)
    return false;
  if (!loop.isInnermost())
    return true;
  size_t size = 0;
  for (const BasicBlock *block : loop.blocks()) {
    if (any_of(*block, isSlow))
      return loop.getLoopDepth() < deepestGate;
    size += block->size();
  }
  auto isRecurrence = [&](PHINode &phi) {
    InductionDescriptor induction;
    RecurrenceDescriptor reduction;
    return !InductionDescriptor::isInductionPHI(&phi, &loop, &evolution, induction) &&
           !RecurrenceDescriptor::isReductionPHI(&phi, &loop, reduction);
  };
  return loop.isOutermost() && size >= smallestLoop &&
         (!evolution.hasLoopInvariantBackedgeTakenCount(&loop) ||
          any_of(loop.getHeader()->phis(), isRecurrence));
}

/// Builds the code of one site.
class SiteBuilder : public IRBuilder<> {
public:
  SiteBuilder(Function &function, const SiteArrays &arrays, uint32_t site)
      : IRBuilder(function.getContext()), gate(element(*arrays.gates, site)),
        count(element(*arrays.counts, site)), slot(element(*arrays.slots, site)),
        function(function) {}

  BasicBlock *block(StringRef name) { return BasicBlock::Create(getContext(), name, &function); }
  MDNode *unlikely() { return MDBuilder(getContext()).createUnlikelyBranchWeights(); }

  /// Volatile, since an atomic load isn't folded into its comparison.
  Value *loadGate() { return CreateLoad(getInt8Ty(), gate, /*isVolatile=*/true); }

  /// Threads may lose each other's counts.
  void addToCount(Value *amount) {
    CreateStore(CreateAdd(CreateLoad(getInt32Ty(), count, /*isVolatile=*/true), amount), count,
                /*isVolatile=*/true);
  }

  Constant *gate, *count, *slot;

private:
  static Constant *element(GlobalVariable &array, uint32_t index) {
    return ConstantExpr::getGetElementPtr(
        array.getValueType()->getArrayElementType(), &array,
        ConstantInt::get(Type::getInt64Ty(array.getContext()), index));
  }

  Function &function;
};

/// `trips` is the last value that `preheader` computes.
void countAhead(SiteBuilder &builder, BasicBlock &preheader, Instruction &trips) {
  builder.SetInsertPoint(preheader.getTerminator());
  Instruction *counting = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(builder.loadGate()),
                                                    preheader.getTerminator(),
                                                    /*Unreachable=*/false, builder.unlikely());
  // The arithmetic behind it is sunk here later.
  trips.moveBefore(counting->getIterator());
  builder.SetInsertPoint(counting);
  builder.addToCount(&trips);
}

/// The slow path lies in a second loop around the real one, which only gains an exit to it. So the
/// real one keeps its induction variables, and has no call to spill registers for. Returns the call
/// of the continuation.
CallInst &gateLoop(SiteBuilder &builder, const LoopRegion &region, BasicBlock &latch,
                   Function &continuation, const Resumptions &resumptions, size_t index) {
  BasicBlock *header = region.header;
  BasicBlock *preheader =
      *find_if(predecessors(header), [&](auto *from) { return from != &latch; });
  BasicBlock *poll = builder.block("poll"), *top = builder.block("gate");
  BasicBlock *open = builder.block("open"), *leave = builder.block("leave");
  BasicBlock *count = builder.block("count"), *start = builder.block("start");
  latch.getTerminator()->replaceSuccessorWith(header, poll);
  preheader->getTerminator()->replaceSuccessorWith(header, top);

  builder.SetInsertPoint(poll);
  builder
      .CreateCondBr(builder.CreateIsNotNull(builder.loadGate()), top, header, builder.unlikely())
      ->setMetadata(LLVMContext::MD_loop, latch.getTerminator()->getMetadata(LLVMContext::MD_loop));
  latch.getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);

  auto merge = [&](BasicBlock *block, Value *first, BasicBlock *firstFrom, Value *second,
                   BasicBlock *secondFrom) {
    PHINode *phi = PHINode::Create(first->getType(), 2, "", block->begin());
    phi->addIncoming(first, firstFrom);
    phi->addIncoming(second, secondFrom);
    return phi;
  };
  SmallDenseMap<Value *, Value *> current;
  for (PHINode &phi : header->phis())
    current[&phi] = merge(top, phi.getIncomingValueForBlock(preheader), preheader,
                          phi.getIncomingValueForBlock(&latch), poll);
  builder.SetInsertPoint(top);
  Value *gate = builder.loadGate();
  builder.CreateCondBr(builder.CreateIsNotNull(gate), open, start, builder.unlikely());
  builder.SetInsertPoint(open);
  builder.CreateCondBr(builder.CreateIsNeg(gate), leave, count);

  builder.SetInsertPoint(leave);
  for (auto [value, offset] : region.inputs.slots)
    builder.CreateAlignedStore(current.lookup_or(value, value),
                               resumptions.frameAt(builder, offset), FrameLayout::alignment);
  CallInst *call = builder.CreateCall(&continuation, resumptions.frame);
  resumptions.dispatch(builder, index, *call);
  for (auto [value, offset] : region.inputs.slots) {
    Value *before = current.lookup(value);
    if (!before)
      continue;
    Value *after = builder.CreateAlignedLoad(value->getType(), resumptions.frameAt(builder, offset),
                                             FrameLayout::alignment);
    Value *counted = merge(count, before, open, after, builder.GetInsertBlock());
    auto &phi = cast<PHINode>(*value);
    phi.setIncomingValueForBlock(preheader, merge(start, before, top, counted, count));
  }
  header->replacePhiUsesWith(preheader, start);
  header->replacePhiUsesWith(&latch, poll);
  builder.CreateBr(count);

  builder.SetInsertPoint(count);
  builder.addToCount(builder.getInt32(1));
  builder.CreateBr(start);
  builder.SetInsertPoint(start);
  builder.CreateBr(header);
  return *call;
}

/// Only the JIT will have the continuation's body.
void callThroughSlot(CallInst &call, const Continuation &continuation, Constant &slot) {
  InlineFunctionInfo information;
  InlineFunction(call, information);
  continuation.entry->eraseFromParent();
  auto &inner = cast<CallBase>(*continuation.body->user_back());
  IRBuilder<> builder(&inner);
  LoadInst *code = builder.CreateLoad(builder.getPtrTy(), &slot);
  code->setAtomic(AtomicOrdering::Acquire);
  inner.setCalledOperand(code);
  continuation.body->eraseFromParent();
}

} // namespace

FunctionGates::FunctionGates(Function &function, FunctionAnalysisManager &analyses)
    : function(function), analyses(analyses) {
  analyses.invalidate(function, LoopSimplifyPass().run(function, analyses));
  LoopInfo &loopInfo = analyses.getResult<LoopAnalysis>(function);
  if (loopInfo.empty() && !isWorthReplacing(function))
    return;
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  const DominatorTree &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  loops = loopInfo.getLoopsInPreorder();
  for (const SiteLayout &layout : layOutSites(function, loopInfo))
    sites.push_back({layout.parent, std::min(layout.weight, longestPass)});
  sites.front().code = &function;
  regions.resize(loops.size());
  continuations.resize(loops.size());
  tripCounts.resize(loops.size());

  // After `setjmp` returns again, no value may have moved to another place. The way out of a loop
  // also makes the frame larger, which recursion would multiply.
  const bool canLeave = !function.callsFunctionThatReturnsTwice() && !callsItself(function);
  for (size_t index = loops.size(); index--;) {
    Loop &loop = *loops[index];
    const bool isSimple = loop.getLoopPreheader() && loop.getLoopLatch();
    if (isSimple && canLeave && canAffordGate(loop, evolution))
      regions[index] = findRegion(loop, loopInfo, dominators);
    if (regions[index]) {
      outline(index);
      continue;
    }
    const SCEV *trips = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
    const uint32_t knownTrips = evolution.getSmallConstantTripCount(&loop);
    if (isSimple && !isa<SCEVConstant, SCEVCouldNotCompute>(trips) &&
        evolution.hasLoopInvariantBackedgeTakenCount(&loop) &&
        SCEVExpander(evolution, "")
            .isSafeToExpandAt(trips, loop.getLoopPreheader()->getTerminator())) {
      tripCounts[index] = trips;
      continue;
    }
    const Site &site = sites[index + 1];
    uint32_t &weight = sites[site.parent].weight;
    weight = std::min(heaviestSite,
                      weight + uint64_t(site.weight) * (knownTrips ? knownTrips : guessedTrips));
  }
}

void FunctionGates::outline(size_t loop) {
  const LoopRegion &region = *regions[loop];
  ValueToValueMapTy map;
  continuations[loop] = createContinuation(region, "hone.entry", map);
  Function &body = *continuations[loop].body;
  body.setName(function.getName() + ".hone.loop." + Twine(loop + 1));
  body.addFnAttr(native::loopTag);
  sites[loop + 1].code = &body;

  LLVMContext &context = function.getContext();
  for (auto [slot, argument] : zip(region.inputs.slots, body.args())) {
    auto *phi = dyn_cast<PHINode>(slot.first);
    if (!phi || phi->getParent() != region.header)
      continue;
    argument.addAttr(Attribute::get(context, native::carriedTag));
    Constant *offset = ConstantInt::get(Type::getInt64Ty(context), slot.second);
    cast<PHINode>(map[phi])->setMetadata(native::frameOffsetTag,
                                         MDNode::get(context, ConstantAsMetadata::get(offset)));
  }
}

EntryOffsets FunctionGates::insert(const SiteArrays &arrays, uint32_t firstSite) {
  if (sites.empty())
    return {};
  // Analyses go stale at the first new block, so they are all asked first.
  SmallVector<BasicBlock *, 4> edges(loops.size());
  SmallVector<Instruction *, 4> trips(loops.size());
  for (auto [index, loop] : enumerate(loops)) {
    edges[index] = regions[index] ? loop->getLoopLatch() : loop->getLoopPreheader();
    if (!tripCounts[index])
      continue;
    auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    IRBuilder<> builder(edges[index]->getTerminator());
    Value *backEdges = SCEVExpander(evolution, "trips")
                           .expandCodeFor(evolution.getTruncateOrZeroExtend(tripCounts[index],
                                                                            builder.getInt32Ty()),
                                          nullptr, builder.GetInsertPoint());
    trips[index] = builder.Insert(BinaryOperator::CreateAdd(backEdges, builder.getInt32(1)));
  }
  analyses.invalidate(function, PreservedAnalyses::none());

  if (any_of(regions, [](const auto &region) { return region.has_value(); })) {
    Resumptions resumptions(function, regions, 0);
    SmallVector<CallInst *, 4> calls(loops.size());
    for (auto [index, region] : enumerate(regions))
      if (SiteBuilder builder(function, arrays, firstSite + index + 1); region) {
        builder.SetCurrentDebugLocation(edges[index]->getTerminator()->getDebugLoc());
        calls[index] = &gateLoop(builder, *region, *edges[index], *continuations[index].entry,
                                 resumptions, index);
      }
    resumptions.mergeOutputs();
    for (auto [index, call] : enumerate(calls))
      if (call)
        callThroughSlot(*call, continuations[index],
                        *SiteBuilder(function, arrays, firstSite + index + 1).slot);
  }
  for (auto [index, count] : enumerate(trips))
    if (SiteBuilder builder(function, arrays, firstSite + index + 1); count)
      countAhead(builder, *count->getParent(), *count);
  if (!loops.empty())
    function.removeFnAttr(Attribute::Memory);

  const SiteBuilder entry(function, arrays, firstSite);
  return addEntryGate(function, *entry.gate, *entry.count, *entry.slot);
}

} // namespace hone::passes
