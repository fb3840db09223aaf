#include "passes/FoldCosts.h"

#include "passes/FoldScenario.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// The cycles that an operation takes while its steering operand varies, and once it is constant.
struct Price {
  double generic;
  double steered = generic;
};

// A blend of latency and throughput on recent cores. An indirect call is dear mostly for what it
// keeps from being inlined.
constexpr Price noCode{0};
constexpr Price simple{1};
constexpr Price addressing{0.5};
constexpr Price shift{1, 0.5};
constexpr Price multiplication{2, 1};
constexpr Price division{16, 3};
constexpr Price floatDivision{8, 1};
constexpr Price selection{1, 0};
constexpr Price twoWayBranch{1.5, 0};
constexpr Price manyWayBranch{5, 0};
constexpr Price mathIntrinsic{2};
constexpr Price visibleCall{3};
constexpr Price opaqueCall{20};
constexpr Price indirectCall{25, 5};
constexpr Price memoryCall{20, 2};

/// Up to this many bytes, a copy, fill or comparison becomes a few moves.
constexpr uint64_t maxInlineBytes = 128;

/// An instruction's price, and the operand that can lower it.
struct Operation {
  Price price;
  Value *steeredBy = nullptr;
};

/// The size operand of `memcpy` and its kin, or null.
Value *sizeOperandOf(const CallBase &call) {
  static constexpr StringLiteral names[] = {"memcpy", "memmove", "memset", "memcmp", "bcmp"};
  if (const auto *intrinsic = dyn_cast<MemIntrinsic>(&call))
    return intrinsic->getLength();
  const Function *callee = call.getCalledFunction();
  if (callee && call.arg_size() == 3 && !call.isNoBuiltin() &&
      is_contained(names, callee->getName()))
    return call.getArgOperand(2);
  return nullptr;
}

Operation classifyCall(CallBase &call) {
  if (Value *size = sizeOperandOf(call))
    return {memoryCall, size};
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&call)) {
    if (is_contained({Intrinsic::fshl, Intrinsic::fshr}, intrinsic->getIntrinsicID()))
      return {shift, call.getArgOperand(2)};
    return {intrinsic->isAssumeLikeIntrinsic() ? noCode : mathIntrinsic};
  }
  if (call.isIndirectCall())
    return {indirectCall, call.getCalledOperand()};
  if (isMarker(call))
    return {noCode};
  const Function *callee = call.getCalledFunction();
  return {callee && !callee->isDeclaration() ? visibleCall : opaqueCall};
}

Operation classify(Instruction &instruction) {
  if (auto *call = dyn_cast<CallBase>(&instruction))
    return classifyCall(*call);
  if (instruction.isIntDivRem())
    return {division, instruction.getOperand(1)};
  if (instruction.isShift())
    return {shift, instruction.getOperand(1)};
  switch (instruction.getOpcode()) {
  case Instruction::Br:
    if (auto &branch = cast<BranchInst>(instruction); branch.isConditional())
      return {twoWayBranch, branch.getCondition()};
    return {noCode};
  case Instruction::Switch:
  case Instruction::IndirectBr:
    return {manyWayBranch, instruction.getOperand(0)};
  case Instruction::Select:
    return {selection, instruction.getOperand(0)};
  case Instruction::Mul:
    return {multiplication};
  case Instruction::FDiv:
    return {floatDivision, instruction.getOperand(1)};
  case Instruction::FRem:
    return {opaqueCall};
  case Instruction::GetElementPtr:
    return {addressing};
  case Instruction::PHI:
  case Instruction::Alloca:
  case Instruction::Freeze:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::BitCast:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
    return {noCode};
  default:
    return {simple};
  }
}

bool isFixed(Value *value, const FoldScenario *scenario) {
  return scenario ? scenario->isFixed(value) : isa<Constant>(value);
}

/// Whether the fixed `operand` has a value that makes `instruction` cheaper. Not all do.
bool isFavourable(const Instruction &instruction, Value *operand, const FoldScenario *scenario) {
  using namespace PatternMatch;
  if (scenario)
    operand = scenario->values().simplified(operand);
  if (const APFloat *divisor = nullptr; instruction.getOpcode() == Instruction::FDiv)
    return match(operand, m_APFloat(divisor)) && divisor->getExactInverse(nullptr);
  if (const APInt *size = nullptr; isa<CallBase>(instruction) && match(operand, m_APInt(size)))
    return size->ule(maxInlineBytes);
  return true;
}

/// Whether `value` goes, through a few steps of arithmetic, into the index of an address.
bool feedsAddress(Value &value) {
  constexpr unsigned maxValues = 24;
  SmallSetVector<Value *, maxValues> values;
  values.insert(&value);
  for (unsigned next = 0; next < std::min<size_t>(values.size(), maxValues); ++next) {
    for (User *user : values[next]->users()) {
      if (isa<GetElementPtrInst>(user))
        return true;
      if (isa<BinaryOperator, CastInst, PHINode>(user))
        values.insert(user);
    }
  }
  return false;
}

/// Whether `instruction` scales an index, or steps an index or a pointer around a loop.
bool appliesStride(Instruction &instruction) {
  if (instruction.getOpcode() == Instruction::Mul)
    return feedsAddress(instruction);
  const bool steps = any_of(instruction.users(), [&](User *user) {
    return isa<PHINode>(user) && is_contained(instruction.operand_values(), user);
  });
  return steps && (isa<GetElementPtrInst>(instruction) ||
                   (instruction.getOpcode() == Instruction::Add && feedsAddress(instruction)));
}

} // namespace

bool isMarker(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  return callee && callee->getName().starts_with("hone.");
}

double cyclesOf(Instruction &instruction, const FoldScenario *scenario) {
  const auto [price, steeredBy] = classify(instruction);
  const bool steered =
      instruction.getOpcode() == Instruction::Mul
          ? any_of(instruction.operands(), [&](Value *factor) { return isFixed(factor, scenario); })
          : steeredBy && isFixed(steeredBy, scenario) &&
                isFavourable(instruction, steeredBy, scenario);
  return steered ? price.steered : price.generic;
}

unsigned countSteeringConstants(Instruction &instruction, const FoldScenario &scenario) {
  auto fixed = [&](Value *operand) { return scenario.isFixed(operand); };
  if (Value *operand = classify(instruction).steeredBy)
    return fixed(operand);
  if (!isa<BinaryOperator, GetElementPtrInst>(instruction))
    return 0;
  const unsigned constants = count_if(instruction.operand_values(), fixed);
  return constants && appliesStride(instruction) ? constants : 0;
}

} // namespace hone::passes
