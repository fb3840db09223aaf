#include "passes/StrictFP.h"

#include "passes/DuplicateBlocks.h"
#include "passes/PlainFP.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// A loop between blocks of its own: first an empty preheader, last exits that hold only phis.
struct Region {
  BlockSet blocks;
  /// Pointers from outside through which alone the region reaches their objects.
  SmallPtrSet<Value *, 8> unaliased;
};

/// LLVM models the floating-point environment as memory that no pointer reaches.
bool keepsMode(const CallBase &call) {
  if (!isa<CallInst>(call) || call.isInlineAsm())
    return false;
  if (const auto *operation = dyn_cast<ConstrainedFPIntrinsic>(&call))
    return hasPlainForm(*operation);
  return isa<MemIntrinsic>(call) || isAssumeLikeIntrinsic(&call) || call.onlyReadsMemory();
}

bool canGuard(const Loop &loop) {
  bool isConstrained = false;
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &instruction : *block) {
      if (const auto *call = dyn_cast<CallBase>(&instruction); call && !keepsMode(*call))
        return false;
      isConstrained |= isa<ConstrainedFPIntrinsic>(instruction);
    }
  }
  return isConstrained && loop.isLoopSimplifyForm() &&
         canDuplicate(BlockSet(from_range, loop.blocks()));
}

void findGuardable(ArrayRef<Loop *> loops, SmallVectorImpl<Loop *> &found) {
  for (Loop *loop : loops) {
    if (canGuard(*loop))
      found.push_back(loop);
    else
      findGuardable(loop->getSubLoops(), found);
  }
}

/// With phis in the exits, the outlined copy stores its results once, not in each iteration.
BlockSet isolate(Loop &loop, DominatorTree &dominators, LoopInfo &loops) {
  formLCSSARecursively(loop, dominators, &loops, nullptr);
  BasicBlock *guard = loop.getLoopPreheader();
  BlockSet blocks;
  blocks.insert(SplitBlock(guard, guard->getTerminator(), &dominators, &loops, nullptr, "strict"));
  blocks.insert_range(loop.blocks());
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits) {
    SplitBlock(exit, exit->getFirstNonPHIIt(), &dominators, &loops);
    blocks.insert(exit);
  }
  return blocks;
}

/// Outlining turns pointers into parameters, which hides where they came from.
SmallPtrSet<Value *, 8> findUnaliased(const BlockSet &blocks, AAResults &aliases,
                                      const DominatorTree &dominators) {
  SmallSetVector<Value *, 8> pointers;
  for (BasicBlock *block : blocks) {
    for (Instruction &instruction : *block) {
      for (Value *operand : instruction.operands()) {
        auto *definition = dyn_cast<Instruction>(operand);
        if (!isa<Argument>(operand) && (!definition || blocks.contains(definition->getParent())))
          continue;
        if (operand->getType()->isPointerTy())
          pointers.insert(operand);
        else if (!operand->getType()->isIntOrIntVectorTy() &&
                 !operand->getType()->isFPOrFPVectorTy())
          return {}; // It may carry pointers.
      }
    }
  }

  SmallPtrSet<Value *, 8> unaliased;
  const Instruction *header = blocks.front()->getSingleSuccessor()->getTerminator();
  for (Value *pointer : pointers) {
    const Value *object = getUnderlyingObject(pointer);
    if (isIdentifiedFunctionLocal(object) &&
        !PointerMayBeCapturedBefore(object, /*ReturnCaptures=*/false, header, &dominators) &&
        all_of(pointers,
               [&](Value *other) { return other == pointer || aliases.isNoAlias(pointer, other); }))
      unaliased.insert(pointer);
  }
  return unaliased;
}

Value *buildRoundsToNearest(IRBuilder<> &builder) {
  Value *mode = builder.CreateIntrinsic(Intrinsic::get_rounding, {});
  Value *nearest = builder.CreateICmpEQ(
      mode, builder.getInt32(static_cast<uint32_t>(RoundingMode::NearestTiesToEven)));
  Function &function = *builder.GetInsertBlock()->getParent();
  if (!function.getParent()->getTargetTriple().isX86())
    return nearest;

  // That was the x87 unit's mode. SSE has its own, which a program can set separately.
  constexpr uint32_t roundingControl = 0x6000;
  Value *slot = IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin())
                    .CreateAlloca(builder.getInt32Ty(), nullptr, "mxcsr");
  builder.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {slot});
  Value *control = builder.CreateLoad(builder.getInt32Ty(), slot);
  return builder.CreateAnd(nearest,
                           builder.CreateIsNull(builder.CreateAnd(control, roundingControl)));
}

/// Returns the copy, which runs in the default mode.
SmallVector<BasicBlock *> copyBehindGuard(const BlockSet &blocks) {
  BasicBlock *entry = blocks.front();
  ValueToValueMapTy copies;
  duplicateBlocks(blocks, copies, [&] {
    Instruction *jump = entry->getSinglePredecessor()->getTerminator();
    IRBuilder<> builder(jump);
    builder.setIsFPConstrained(true);
    builder.CreateCondBr(buildRoundsToNearest(builder), cast<BasicBlock>(copies[entry]), entry);
    jump->eraseFromParent();
  });
  return map_to_vector(blocks, [&](BasicBlock *block) { return cast<BasicBlock>(copies[block]); });
}

bool guard(const Region &region) {
  const SmallVector<BasicBlock *> copy = copyBehindGuard(region.blocks);
  CodeExtractor extractor(copy, nullptr, false, nullptr, nullptr, nullptr, false, false, nullptr,
                          "nearest");
  Function *plain = extractor.extractCodeRegion(CodeExtractorAnalysisCache(*copy[0]->getParent()));
  if (!plain)
    return false; // The copy is still constrained, so it is right in any mode.

  makePlain(*plain);
  plain->removeFnAttr(Attribute::AlwaysInline);
  plain->addFnAttr(Attribute::NoInline);
  // If it were ever inferred to be pure, its call could move past a change of mode.
  IRBuilder<>(plain->getEntryBlock().getTerminator()).CreateIntrinsic(Intrinsic::sideeffect, {});

  auto *call = cast<CallInst>(plain->user_back());
  for (Argument &parameter : plain->args())
    if (region.unaliased.contains(call->getArgOperand(parameter.getArgNo())))
      parameter.addAttr(Attribute::NoAlias);
  call->addFnAttr(Attribute::StrictFP);
  return true;
}

} // namespace

PreservedAnalyses StrictFPPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.hasFnAttribute(Attribute::StrictFP))
    return PreservedAnalyses::all();
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  bool changed = false;
  for (Loop *loop : loops)
    changed |= simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  SmallVector<Loop *> guardable;
  findGuardable(loops.getTopLevelLoops(), guardable);
  if (guardable.empty())
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();

  // Copying and outlining don't maintain the analyses, so all questions come first.
  auto &aliases = analyses.getResult<AAManager>(function);
  auto &remarks = analyses.getResult<OptimizationRemarkEmitterAnalysis>(function);
  SmallVector<std::pair<Region, DebugLoc>, 4> plans;
  for (Loop *loop : guardable) {
    const BlockSet blocks = isolate(*loop, dominators, loops);
    plans.emplace_back(Region{blocks, findUnaliased(blocks, aliases, dominators)},
                       loop->getStartLoc());
  }
  for (const auto &[region, location] : plans)
    if (guard(region))
      remarks.emit(OptimizationRemark("hone-strict-fp", "Guarded", location, region.blocks.front())
                   << "this loop checks the rounding mode once, and uses ordinary, vectorizable "
                      "arithmetic when it is round-to-nearest");
  return PreservedAnalyses::none();
}

} // namespace hone::passes
