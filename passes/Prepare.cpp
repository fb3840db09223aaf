#include "passes/Prepare.h"

#include "passes/PinFloatingPoint.h"
#include "passes/TailCalls.h"
#include "passes/native/Format.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/LowerConstantIntrinsics.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// Folds what literals decide: an assembly operand may have to be a constant, and dead code may
/// name a symbol that nothing defines.
void foldLiterals(Function &function) {
  const SimplifyQuery query = SimplifyQuery(function.getDataLayout()).getWithoutUndef();
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isa<CallBase>(instruction) || !all_of(instruction.operands(), IsaPred<Constant>))
      continue;
    if (Value *value = simplifyInstruction(&instruction, query)) {
      instruction.replaceAllUsesWith(value);
      if (isInstructionTriviallyDead(&instruction))
        instruction.eraseFromParent();
    }
  }
}

/// A known callee mustn't become a builtin: `pow` would fold, and a wipe would be dropped.
void pinIndirectCalls(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall())
      call->addFnAttr(Attribute::NoBuiltin);
}

/// A cheap test: SROA can do nothing for a slot that is itself passed to a function.
bool maySplit(const Instruction &instruction) {
  return isa<AllocaInst>(instruction) && none_of(instruction.users(), [](const User *user) {
           return isa<CallBase>(user) && !isa<IntrinsicInst>(user);
         });
}

} // namespace

bool callsItself(const Function &function) {
  return any_of(function.users(), [&](const User *user) {
    auto *call = dyn_cast<CallBase>(user);
    return call && call->getFunction() == &function;
  });
}

void maskShifts(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (Type *type = instruction.getType(); instruction.isShift() &&
                                            (type->isIntegerTy(32) || type->isIntegerTy(64)) &&
                                            !isa<Constant>(instruction.getOperand(1)))
      instruction.setOperand(
          1, IRBuilder<>(&instruction)
                 .CreateAnd(instruction.getOperand(1), type->getIntegerBitWidth() - 1));
}

PreservedAnalyses PreparePass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (function.hasFnAttribute(native::preparedTag))
    return PreservedAnalyses::all();
  auto apply = [&](auto pass) { analyses.invalidate(function, pass.run(function, analyses)); };
  auto changed = [&] { analyses.invalidate(function, PreservedAnalyses::none()); };

  removeUnreachableBlocks(function);
  changed();
  // This is much the quicker of the two, and usually leaves nothing for the other.
  apply(PromotePass());
  if (any_of(function.front(), maySplit))
    apply(SROAPass(SROAOptions::PreserveCFG));
  foldLiterals(function);
  apply(LowerExpectIntrinsicPass());
  // A program can see what `__builtin_constant_p` says.
  apply(LowerConstantIntrinsicsPass());
  // Branches stay branches until the profile has said which way they go.
  apply(SimplifyCFGPass(SimplifyCFGOptions().speculateBlocks(false)));
  apply(PinFloatingPointPass());
  pinIndirectCalls(function);
  maskShifts(function);
  // LLVM goes by the name to keep the loop in `strlen` from becoming a call to it. Tiers rename.
  if (LibFunc known;
      analyses.getResult<TargetLibraryAnalysis>(function).getLibFunc(function, known))
    function.addFnAttr("no-builtins");

  // A program that needs no stack for its tail calls at -O2 must need none here.
  const bool hasTailCalls = exposeTailCalls(function);
  changed();
  if (hasTailCalls || callsItself(function))
    apply(TailCallElimPass());
  EliminateUnreachableBlocks(function);
  return PreservedAnalyses::none();
}

void inlineMandatoryCalls(Function &function, function_ref<Function *(Function &)> define) {
  /// Deeper than any real nest, and an end to recursive ones.
  constexpr unsigned maximumDepth = 64;
  struct Pending {
    WeakTrackingVH call;
    SmallVector<Function *, 4> history;
  };
  SmallVector<Pending> pending;
  auto consider = [&](Instruction *instruction, ArrayRef<Function *> history) {
    auto *call = dyn_cast<CallBase>(instruction);
    if (call && call->getCalledFunction() && call->hasFnAttr(Attribute::AlwaysInline) &&
        !call->getAttributes().hasFnAttr(Attribute::NoInline) && history.size() < maximumDepth)
      pending.push_back({call, to_vector<4>(history)});
  };
  for (Instruction &instruction : instructions(function))
    consider(&instruction, {&function});

  SmallSetVector<Function *, 8> defined;
  while (!pending.empty()) {
    Pending next = pending.pop_back_val();
    auto *call = dyn_cast_if_present<CallBase>(next.call);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || is_contained(next.history, callee))
      continue;
    if (callee->isDeclaration()) {
      callee = define(*callee);
      if (!callee)
        continue;
      defined.insert(callee);
    }
    InlineFunctionInfo information;
    if (call->getCalledFunction() != callee || !isInlineViable(*callee).isSuccess() ||
        !InlineFunction(*call, information, /*MergeAttributes=*/true).isSuccess())
      continue;
    next.history.push_back(callee);
    for (CallBase *inlined : information.InlinedCallSites)
      consider(inlined, next.history);
  }
  for (Function *callee : defined)
    callee->deleteBody();
}

} // namespace hone::passes
