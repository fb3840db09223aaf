#include "passes/ValueSolver.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// Answers don't only get worse: one can go from 0 to `%phi` when `%phi` goes from 0 to itself.
/// So termination comes from this limit, after which a value is its own answer for good.
constexpr unsigned maxRevisions = 8;

/// Like `isGuaranteedNotToBePoison`, but a cycle of phis is innocent unless something in it or
/// feeding it can make poison.
bool cannotBePoison(Value *value) {
  constexpr unsigned maxValues = 32;
  SmallSetVector<Value *, 8> values;
  values.insert(value);
  for (unsigned next = 0; next < values.size(); ++next) {
    if (isGuaranteedNotToBePoison(values[next]))
      continue;
    auto *instruction = dyn_cast<Instruction>(values[next]);
    if (!instruction || canCreatePoison(cast<Operator>(instruction)) || values.size() > maxValues)
      return false;
    values.insert_range(instruction->operand_values());
  }
  return true;
}

/// Finds one value that refines each of several alternatives.
class Merge {
public:
  explicit Merge(Type *type) : type(type) {}

  /// Returns false once there can be no such value.
  bool add(Value *alternative) {
    if (isa<UndefValue>(alternative)) {
      sawUndef |= !isa<PoisonValue>(alternative);
      return true;
    }
    if (!common)
      common = alternative;
    return common == alternative;
  }

  Value *result() const {
    if (!common)
      return sawUndef ? UndefValue::get(type) : PoisonValue::get(type);
    // Undef may become any value, but not poison.
    return !sawUndef || cannotBePoison(common) ? common : nullptr;
  }

private:
  Type *type;
  Value *common = nullptr;
  bool sawUndef = false;
};

/// Whether the body says all that a call does with its arguments, and may be changed.
bool isTransparent(const Function &function) {
  return !function.isDeclaration() && !function.hasOptNone() && !function.isPresplitCoroutine() &&
         !function.hasFnAttribute(Attribute::Naked);
}

bool hasOnlyKnownCallers(const Function &function) {
  return function.hasLocalLinkage() && isTransparent(function) &&
         !function.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                                   /*IgnoreAssumeLikeCalls=*/false);
}

bool hasTrustedReturns(const Function &function) {
  return isTransparent(function) &&
         (function.hasExactDefinition() || function.hasAvailableExternallyLinkage());
}

bool pointsToConstant(const Value &pointer) {
  const auto *global = dyn_cast<GlobalVariable>(getUnderlyingObject(&pointer));
  return global && global->isConstant();
}

} // namespace

ValueSolver::ValueSolver(Module &module, DominatorSource dominatorsOf)
    : wholeModule(true), dominatorsOf(std::move(dominatorsOf)) {
  for (Function &function : module) {
    if (hasOnlyKnownCallers(function))
      enclosed.insert(&function);
    else if (!function.empty())
      reach(function.getEntryBlock());
  }
  solve();
}

ValueSolver::ValueSolver(Function &function, ArrayRef<Assumption> assumptions,
                         const DominatorTree &dominators)
    : wholeModule(false),
      dominatorsOf([&dominators](Function &) -> const DominatorTree & { return dominators; }) {
  for (const auto &[value, constant] : assumptions) {
    answers[value] = constant;
    revisions[value] = maxRevisions;
  }
  reach(function.getEntryBlock());
  solve();
}

Function *ValueSolver::calleeOf(const CallBase &call) const {
  auto *callee = dyn_cast<Function>(simplified(call.getCalledOperand()));
  return callee && callee->getFunctionType() == call.getFunctionType() ? callee : nullptr;
}

Constant *ValueSolver::returnedConstant(Function &function) const {
  if (function.getReturnType()->isVoidTy() || !hasTrustedReturns(function))
    return nullptr;
  Merge merge(function.getReturnType());
  for (ReturnInst *exit : liveReturns.lookup(&function))
    if (!merge.add(simplified(exit->getReturnValue())))
      return nullptr;
  return dyn_cast_or_null<Constant>(merge.result());
}

void ValueSolver::solve() {
  // Working in rounds lets a phi with many edges, or a function with many calls, be merged once
  // for all that a round has added.
  while (!pendingBlocks.empty() || !pendingValues.empty()) {
    while (!pendingBlocks.empty())
      visitBlock(*pendingBlocks.pop_back_val());
    for (Value *value : pendingValues.takeVector()) {
      if (auto *argument = dyn_cast<Argument>(value))
        update(*argument, evaluateArgument(*argument));
      else
        visit(*cast<Instruction>(value));
    }
  }
}

void ValueSolver::reach(BasicBlock &block) {
  if (!isLive(block))
    pendingBlocks.insert(&block);
}

void ValueSolver::visitBlock(BasicBlock &block) {
  if (block.isEntryBlock() && enclosed.contains(block.getParent()))
    for (Argument &argument : block.getParent()->args())
      update(argument, evaluateArgument(argument));
  // Until the block is live its instructions aren't queued, as this pass is about to reach them.
  for (Instruction &instruction : make_range(block.begin(), std::prev(block.end())))
    visit(instruction);
  liveBlocks.insert(&block);
  visit(block.back());
}

void ValueSolver::visit(Instruction &instruction) {
  if (auto *call = dyn_cast<CallBase>(&instruction); call && wholeModule)
    visitCall(*call);
  if (!instruction.use_empty())
    update(instruction, evaluate(instruction));
  if (instruction.isTerminator())
    visitTerminator(instruction);
}

void ValueSolver::visitCall(CallBase &call) {
  Function *callee = calleeOf(call);
  if (!callee || callee->isDeclaration())
    return;
  liveCalls[callee].insert(&call);
  if (enclosed.contains(callee)) {
    reach(callee->getEntryBlock());
    pendingValues.insert_range(make_pointer_range(callee->args()));
  }
}

void ValueSolver::visitTerminator(Instruction &terminator) {
  BasicBlock &block = *terminator.getParent();
  if (auto *exit = dyn_cast<ReturnInst>(&terminator); exit && exit->getReturnValue()) {
    liveReturns[block.getParent()].insert(exit);
    pendingValues.insert_range(liveCalls[block.getParent()]);
    return;
  }

  auto *branch = dyn_cast<BranchInst>(&terminator);
  auto *choice = dyn_cast<SwitchInst>(&terminator);
  if (choice || (branch && branch->isConditional())) {
    Value *condition = simplified(choice ? choice->getCondition() : branch->getCondition());
    if (isa<PoisonValue>(condition))
      return;
    if (auto *decided = dyn_cast<ConstantInt>(condition)) {
      takeEdge(block, choice ? *choice->findCaseValue(decided)->getCaseSuccessor()
                             : *branch->getSuccessor(decided->isZero()));
      return;
    }
  }
  for (BasicBlock *successor : successors(&block))
    takeEdge(block, *successor);
}

void ValueSolver::takeEdge(BasicBlock &from, BasicBlock &to) {
  reach(to);
  // Only phis care which edge it was.
  if (isa<PHINode>(to.front()) && liveEdges.insert({&from, &to}).second && isLive(to))
    pendingValues.insert_range(make_pointer_range(to.phis()));
}

void ValueSolver::update(Value &value, Value *answer) {
  if (!answer)
    answer = &value;
  if (answer == simplified(&value))
    return;
  unsigned &count = revisions[&value];
  if (count == maxRevisions)
    return;
  if (++count == maxRevisions || answer == &value)
    answers.erase(&value);
  else
    answers[&value] = answer;
  for (User *user : value.users())
    if (isLive(*cast<Instruction>(user)->getParent()))
      pendingValues.insert(user);
}

Value *ValueSolver::evaluate(Instruction &instruction) const {
  if (instruction.getType()->isTokenTy() || instruction.getFunction()->hasOptNone())
    return nullptr;
  if (auto *phi = dyn_cast<PHINode>(&instruction))
    return evaluatePhi(*phi);
  if (auto *select = dyn_cast<SelectInst>(&instruction))
    return evaluateSelect(*select);
  if (auto *call = dyn_cast<CallBase>(&instruction))
    return evaluateCall(*call);
  return fold(instruction);
}

Value *ValueSolver::evaluateArgument(Argument &argument) const {
  if (argument.hasPassPointeeByValueCopyAttr())
    return nullptr;
  Merge merge(argument.getType());
  for (CallBase *call : liveCalls.at(argument.getParent())) {
    Constant *passed = constantOf(call->getArgOperand(argument.getArgNo()));
    if (!passed || !merge.add(passed))
      return nullptr;
  }
  // Knowing that nothing aliases a buffer is worth more than knowing its address.
  Value *common = merge.result();
  if (common && argument.hasNoAliasAttr() && !isa<ConstantData>(common) &&
      !pointsToConstant(*common))
    return nullptr;
  return common;
}

Value *ValueSolver::evaluatePhi(PHINode &phi) const {
  Merge merge(phi.getType());
  for (auto [block, incoming] : zip(phi.blocks(), phi.incoming_values())) {
    if (incoming == &phi || !liveEdges.contains({block, phi.getParent()}))
      continue;
    if (Value *alternative = simplified(incoming); alternative != &phi && !merge.add(alternative))
      return nullptr;
  }
  Value *common = merge.result();
  if (isa_and_nonnull<Instruction>(common) &&
      !dominatorsOf(*phi.getFunction()).dominates(common, &phi))
    return nullptr;
  return common;
}

Value *ValueSolver::evaluateSelect(SelectInst &select) const {
  if (Value *folded = fold(select))
    return folded;
  Merge merge(select.getType());
  merge.add(simplified(select.getTrueValue()));
  return merge.add(simplified(select.getFalseValue())) ? merge.result() : nullptr;
}

Value *ValueSolver::evaluateCall(CallBase &call) const {
  if (call.isNoBuiltin() || call.isStrictFP() || call.isMustTailCall())
    return nullptr;
  if (isa<IntrinsicInst>(call))
    return fold(call);
  Function *callee = calleeOf(call);
  if (!wholeModule || !callee || !hasTrustedReturns(*callee))
    return nullptr;

  Merge merge(call.getType());
  for (ReturnInst *exit : liveReturns.lookup(callee)) {
    Value *returned = simplified(exit->getReturnValue());
    auto *argument = dyn_cast<Argument>(returned);
    if (argument && !argument->hasPassPointeeByValueCopyAttr())
      returned = simplified(call.getArgOperand(argument->getArgNo()));
    else if (!isa<Constant>(returned))
      return nullptr;
    if (!merge.add(returned))
      return nullptr;
  }
  return merge.result();
}

Value *ValueSolver::fold(Instruction &instruction) const {
  auto operands = map_to_vector<4>(instruction.operand_values(),
                                   [&](Value *operand) { return simplified(operand); });
  if (!wholeModule && equal(operands, instruction.operand_values()) &&
      !all_of(operands, IsaPred<Constant>))
    return nullptr;
  // With no TargetLibraryInfo no library call folds: the compiler's libm may round differently.
  const SimplifyQuery query(instruction.getDataLayout(), &instruction);
  return simplifyInstructionWithOperands(&instruction, operands, query.getWithoutUndef());
}

} // namespace hone::passes
