#include "passes/ProbePlan.h"

#include "passes/native/Format.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// How far a chain of operands or users is followed.
constexpr unsigned searchDepth = 5;

/// Whether a value could be the same on each trip through `loop`, if memory stays as it is.
bool couldBeInvariant(const Value *value, const Loop &loop, unsigned depth = searchDepth) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop.contains(instruction))
    return true;
  if (depth == 0 || isa<PHINode>(instruction))
    return false;
  return all_of(instruction->operands(),
                [&](const Use &operand) { return couldBeInvariant(operand, loop, depth - 1); });
}

/// A cheap and generous test. The cost model has the last word.
bool couldSteer(const Value &value, unsigned depth = searchDepth) {
  return depth && any_of(value.users(), [&](const User *user) {
           auto *instruction = cast<Instruction>(user);
           if (isa<CmpInst, SwitchInst, BranchInst, CallBase>(instruction) ||
               instruction->isIntDivRem() || instruction->isShift() ||
               instruction->getOpcode() == Instruction::Mul ||
               instruction->getOpcode() == Instruction::FDiv)
             return true;
           return !instruction->getType()->isVoidTy() && couldSteer(*instruction, depth - 1);
         });
}

bool deservesProbe(const Instruction &instruction, const Loop *loop) {
  if (!isObservable(*instruction.getType()))
    return false;
  auto *load = dyn_cast<LoadInst>(&instruction);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!load && (!call || isa<IntrinsicInst>(call) || call->isInlineAsm() ||
                isa<ReturnInst>(call->getNextNode())))
    return false;
  // A volatile pointer to `memset` is how programs keep a wipe from being optimized away.
  if (isCalled(instruction))
    return !instruction.isVolatile();
  if (loop && !couldBeInvariant(&instruction, *loop))
    return false;
  // Other pointers are worth knowing only if they lead to a constant table that a loop reads.
  if (instruction.getType()->isPointerTy())
    return load && loop && any_of(instruction.users(), IsaPred<GetElementPtrInst>);
  return couldSteer(instruction);
}

/// LLVM takes a branch to a call that never returns as unlikely without being told.
bool guardsError(const Instruction &terminator) {
  return isa<BranchInst>(terminator) && any_of(successors(&terminator), [](const BasicBlock *next) {
           return isa<UnreachableInst>(next->getTerminator());
         });
}

} // namespace

bool isCalled(const Value &value) {
  return any_of(value.uses(), [](const Use &use) {
    auto *call = dyn_cast<CallBase>(use.getUser());
    return call && call->isCallee(&use);
  });
}

bool isObservable(const Type &type) {
  return (type.isIntegerTy() && type.getIntegerBitWidth() <= 64) || type.isFloatTy() ||
         type.isDoubleTy() || (type.isPointerTy() && type.getPointerAddressSpace() == 0);
}

ProbePlan::ProbePlan(Function &function)
    : function(function), dominators(function), loopInfo(dominators),
      loops(loopInfo.getLoopsInPreorder()) {
  for (Argument &argument : function.args())
    if (isObservable(*argument.getType()) && !argument.hasPointeeInMemoryValueAttr() &&
        !argument.hasSwiftErrorAttr() && !argument.use_empty() &&
        !function.getAttributes().hasParamAttr(argument.getArgNo(), native::carriedTag))
      arguments.push_back(&argument);

  for (BasicBlock &block : function) {
    const Loop *loop = loopInfo.getLoopFor(&block);
    for (Instruction &instruction : block)
      if (deservesProbe(instruction, loop))
        probes.push_back(&instruction);
    Instruction *terminator = block.getTerminator();
    if (isa<BranchInst, SwitchInst>(terminator) && terminator->getNumSuccessors() > 1 &&
        !guardsError(*terminator))
      branches.push_back(terminator);
  }
}

std::vector<SiteLayout> layOutSites(const Function &function, const LoopInfo &loopInfo) {
  std::vector<SiteLayout> sites(1);
  DenseMap<const Loop *, unsigned> siteOf;
  for (const Loop *loop : loopInfo.getLoopsInPreorder()) {
    siteOf[loop] = sites.size();
    sites.push_back({.parent = siteOf.lookup(loop->getParentLoop())});
  }
  for (const BasicBlock &block : function)
    sites[siteOf.lookup(loopInfo.getLoopFor(&block))].weight += block.size();
  // One pass takes only some of the paths through a large body. A call has a cost of its own.
  constexpr uint32_t straightLine = 40, pathShare = 16, callCost = 8;
  for (SiteLayout &site : sites)
    site.weight = std::min(site.weight, straightLine + site.weight / pathShare);
  sites.front().weight += callCost;
  return sites;
}

ProfileLayout ProbePlan::layout() const {
  ProfileLayout layout;
  layout.sites = layOutSites(function, loopInfo);
  layout.sites[0].inputCount = arguments.size();
  layout.sites[0].canEnter = true;
  for (const BasicBlock &block : function)
    layout.size += block.size();
  for (const Instruction *branch : branches)
    layout.counterCount += branch->getNumSuccessors();
  layout.probeCount = probes.size();
  return layout;
}

} // namespace hone::passes
