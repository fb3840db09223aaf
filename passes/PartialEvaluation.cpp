#include "passes/PartialEvaluation.h"

#include "passes/Guards.h"
#include "passes/UnrollFrozen.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

#include <map>

using namespace llvm;

namespace hone::passes {
namespace {

/// The function stops growing at this many instructions.
constexpr size_t maximumSize = 12000;
constexpr unsigned maximumRounds = 200;
/// The largest callee that is inlined: one that is given frozen memory, one that may find a pointer
/// to it in the caller's frame, and any other.
constexpr unsigned walkerSize = 4000, frameUserSize = 400, accessorSize = 30;

class Evaluator {
public:
  Evaluator(const PartialEvaluation &task, Function &function, TargetMachine &machine)
      : task(task), function(function), builder(&machine) {
    builder.registerFunctionAnalyses(analyses);
    builder.registerModuleAnalyses(moduleAnalyses);
    analyses.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(moduleAnalyses); });
    cleanUp.addPass(SROAPass(SROAOptions::ModifyCFG));
    cleanUp.addPass(SCCPPass());
    cleanUp.addPass(SimplifyCFGPass());
    cleanUp.addPass(EarlyCSEPass());
    cleanUp.addPass(InstCombinePass());
    canonicalizeLoops.addPass(LoopSimplifyPass());
    canonicalizeLoops.addPass(LCSSAPass());
  }

  /// Cheap steps go first, so that nothing is copied that would have turned out to be dead.
  void run() {
    for (; round < maximumRounds && task.shouldContinue(); ++round) {
      fold();
      cleanUp.run(function, analyses);
      if (!fold() && !inlineCalls() && !unrollLoop())
        return;
    }
  }

private:
  size_t room() const {
    return maximumSize - std::min<size_t>(maximumSize, function.getInstructionCount());
  }

  bool fold() {
    const bool changed =
        task.memory.fold(function, analyses.getResult<TargetLibraryAnalysis>(function));
    analyses.clear();
    return changed;
  }

  bool unrollLoop() {
    canonicalizeLoops.run(function, analyses);
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    const size_t budget = room();
    // What a failed attempt leaves behind disturbs only its own loop and those around it.
    const bool changed = any_of(loops.getLoopsInPreorder(), [&](Loop *loop) {
      return unrollOverFrozenMemory(*loop, loops, task.memory, budget);
    });
    removeUnreachableBlocks(function);
    analyses.clear();
    return changed;
  }

  unsigned allowedSize(const CallBase &call) const {
    unsigned size = isa<Function>(call.getCalledOperand()) ? accessorSize : frameUserSize;
    for (const Value *argument : call.args()) {
      if (!task.memory.bytesAt(*argument, call.getDataLayout()).empty())
        return walkerSize;
      if (isa<AllocaInst>(getUnderlyingObject(argument)))
        size = frameUserSize;
    }
    return size;
  }

  /// What to inline for a call, or null. LLVM inlines no function that calls itself, so for one of
  /// those this is a copy that calls the original.
  Function *bodyFor(const CallBase &call, Function &callee) {
    if (none_of(instructions(callee), [&](const Instruction &instruction) {
          return is_contained(instruction.operands(), &callee);
        }))
      return &callee;
    std::vector<const Constant *> constants{&callee};
    for (const Value *argument : call.args())
      constants.push_back(dyn_cast<Constant>(argument));
    // If the same constants come round again, the depth of the recursion depends on something else.
    if (firstInlined.try_emplace(std::move(constants), round).first->second != round)
      return nullptr;
    Function *&level = outerLevels[&callee];
    if (!level) {
      ValueToValueMapTy map;
      level = CloneFunction(&callee, map);
      level->setLinkage(GlobalValue::PrivateLinkage);
    }
    return level;
  }

  bool mayInline(CallBase &call, Function &callee) {
    auto library = [&](Function &user) -> const TargetLibraryInfo & {
      return analyses.getResult<TargetLibraryAnalysis>(user);
    };
    const std::optional<InlineResult> verdict = getAttributeBasedInliningDecision(
        call, &callee, analyses.getResult<TargetIRAnalysis>(callee), library);
    return callee.getFunctionType() == call.getFunctionType() &&
           callee.getCallingConv() == call.getCallingConv() && (!verdict || verdict->isSuccess()) &&
           isInlineViable(callee).isSuccess();
  }

  bool inlineCalls() {
    SmallVector<CallBase *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && isa<Constant>(call->getCalledOperand()) && !call->getIntrinsicID() &&
          !call->isNoInline())
        calls.push_back(call);

    bool changed = false;
    size_t budget = room();
    for (CallBase *call : calls) {
      const unsigned limit = std::min<size_t>(allowedSize(*call), budget);
      Function *callee = task.import(*cast<Constant>(call->getCalledOperand()), limit);
      callee = callee ? bodyFor(*call, *callee) : nullptr;
      if (!callee || !mayInline(*call, *callee))
        continue;
      call->setCalledOperand(callee);
      if (InlineFunctionInfo information;
          InlineFunction(*call, information, /*MergeAttributes=*/true).isSuccess()) {
        budget -= callee->getInstructionCount();
        changed = true;
      }
    }
    analyses.clear();
    return changed;
  }

  const PartialEvaluation &task;
  Function &function;
  PassBuilder builder;
  ModuleAnalysisManager moduleAnalyses;
  FunctionAnalysisManager analyses;
  FunctionPassManager cleanUp, canonicalizeLoops;
  unsigned round = 0;
  std::map<std::vector<const Constant *>, unsigned> firstInlined;
  DenseMap<Function *, Function *> outerLevels;
};

} // namespace

void fixArguments(Function &function, ArrayRef<FixedArgument> arguments, FunctionCallee generic) {
  if (arguments.empty())
    return;
  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *body = entry.splitBasicBlock(entry.begin());
  for (Instruction &instruction : make_early_inc_range(*body))
    if (auto *slot = dyn_cast<AllocaInst>(&instruction);
        slot && isa<Constant>(slot->getArraySize()))
      slot->moveBefore(entry.getTerminator()->getIterator());
  entry.getTerminator()->eraseFromParent();

  IRBuilder<> builder(&entry);
  SmallVector<Value *> tests;
  for (auto [index, bits] : arguments) {
    Argument *argument = function.getArg(index);
    const unsigned width = function.getDataLayout().getTypeSizeInBits(argument->getType());
    Value *value = builder.CreateBitOrPointerCast(
        builder.getInt(APInt(width, bits, false, /*implicitTrunc=*/true)), argument->getType());
    argument->replaceAllUsesWith(value);
    tests.push_back(createSameBits(builder, argument, value));
  }
  BasicBlock *other = BasicBlock::Create(function.getContext(), "generic", &function);
  builder.CreateCondBr(builder.CreateAnd(tests), body, other,
                       GuardBuilder::likely(function.getContext()));

  builder.SetInsertPoint(other);
  CallInst *call =
      builder.CreateCall(generic, to_vector_of<Value *>(make_pointer_range(function.args())));
  call->setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  call->setCallingConv(function.getCallingConv());
  call->setIsNoInline();
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

void PartialEvaluation::run(Function &function, TargetMachine &machine) const {
  Evaluator(*this, function, machine).run();
}

} // namespace hone::passes
