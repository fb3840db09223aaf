#include "passes/StoreBounds.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// Factors below this can't overflow a sum of a few products.
constexpr int64_t largestFactor = int64_t(1) << 29;
/// An index that is known only by its type's range is no use beyond this.
constexpr int64_t largestBlindReach = int64_t(1) << 24;

struct Bounds {
  const SCEV *lowest, *highest;
};

/// The bounds hold only if `value` lies between these two, inclusive.
struct Constraint {
  const SCEV *value;
  int64_t lowest, highest;
};

class BoundsFinder {
public:
  BoundsFinder(const Loop &loop, const BasicBlock &user, ScalarEvolution &evolution)
      : loop(loop), user(user), evolution(evolution), word(Type::getInt64Ty(user.getContext())),
        zero(evolution.getZero(word)) {}

  /// The extremes of an expression over a whole run of the loop, computed in 64 bits. A narrower
  /// expression's value is one of those, truncated.
  std::optional<Bounds> find(const SCEV *value) {
    if (!value->getType()->isIntegerTy() || evolution.getTypeSizeInBits(value->getType()) > 64)
      return std::nullopt;
    if (evolution.isLoopInvariant(value, &loop))
      return Bounds{widen(value), widen(value)};
    if (auto *recurrence = dyn_cast<SCEVAddRecExpr>(value))
      return findOfRecurrence(*recurrence);
    if (auto *sum = dyn_cast<SCEVAddExpr>(value)) {
      std::optional<Bounds> total = Bounds{zero, zero};
      for (const SCEV *term : sum->operands())
        total = add(total, find(term));
      return total;
    }
    if (auto *product = dyn_cast<SCEVMulExpr>(value);
        product && product->getNumOperands() == 2 &&
        evolution.isLoopInvariant(product->getOperand(0), &loop))
      return scale(find(product->getOperand(1)), product->getOperand(0));
    const ConstantRange range = evolution.getSignedRange(value).sextOrTrunc(64);
    if (range.getSignedMin().sge(-largestBlindReach) && range.getSignedMax().sle(largestBlindReach))
      return Bounds{evolution.getConstant(range.getSignedMin()),
                    evolution.getConstant(range.getSignedMax())};
    if (auto *conversion = dyn_cast<SCEVIntegralCastExpr>(value))
      return findOfConversion(*conversion);
    return std::nullopt;
  }

  void constrain(const Bounds &bounds, int64_t lowest, int64_t highest) {
    constraints.append({{bounds.lowest, lowest, highest}, {bounds.highest, lowest, highest}});
  }

  SmallVector<Constraint> constraints;

private:
  const SCEV *widen(const SCEV *value) const { return evolution.getNoopOrSignExtend(value, word); }

  std::optional<Bounds> add(std::optional<Bounds> left, std::optional<Bounds> right) const {
    if (!left || !right)
      return std::nullopt;
    return Bounds{evolution.getAddExpr(left->lowest, right->lowest),
                  evolution.getAddExpr(left->highest, right->highest)};
  }

  std::optional<Bounds> scale(std::optional<Bounds> bounds, const SCEV *factor) {
    if (!bounds)
      return std::nullopt;
    factor = widen(factor);
    constrain(*bounds, -largestFactor, largestFactor);
    constraints.push_back({factor, -largestFactor, largestFactor});
    const SCEV *first = evolution.getMulExpr(bounds->lowest, factor);
    const SCEV *last = evolution.getMulExpr(bounds->highest, factor);
    return Bounds{evolution.getSMinExpr(first, last), evolution.getSMaxExpr(first, last)};
  }

  /// An extension changes nothing if its operand didn't wrap.
  std::optional<Bounds> findOfConversion(const SCEVIntegralCastExpr &conversion) {
    const std::optional<Bounds> bounds = find(conversion.getOperand());
    const unsigned width = evolution.getTypeSizeInBits(conversion.getOperand()->getType());
    if (bounds && isa<SCEVSignExtendExpr>(conversion))
      constrain(*bounds, minIntN(width), maxIntN(width));
    if (bounds && isa<SCEVZeroExtendExpr>(conversion))
      constrain(*bounds, 0, maxUIntN(width));
    return bounds;
  }

  std::optional<Bounds> findOfRecurrence(const SCEVAddRecExpr &recurrence) {
    const Loop *inner = recurrence.getLoop();
    const SCEV *step = recurrence.getStepRecurrence(evolution);
    // The last pass through a loop that tests at its top ends there.
    const SCEV *repeats =
        evolution.getExitCount(inner, inner->getHeader(), ScalarEvolution::SymbolicMaximum);
    const bool skipsLast =
        !isa<SCEVCouldNotCompute>(repeats) && inner->contains(&user) && &user != inner->getHeader();
    if (!skipsLast)
      repeats = evolution.getSymbolicMaxBackedgeTakenCount(inner);
    if (!recurrence.isAffine() || isa<SCEVCouldNotCompute>(repeats) ||
        !evolution.isLoopInvariant(step, &loop))
      return std::nullopt;
    const std::optional<Bounds> count = find(
        evolution.getNoopOrZeroExtend(repeats, evolution.getWiderType(word, repeats->getType())));
    if (!count)
      return std::nullopt;
    constrain(*count, 0, largestFactor);
    const SCEV *last =
        evolution.getMinusSCEV(count->highest, evolution.getConstant(word, skipsLast));
    return add(find(recurrence.getStart()),
               scale(Bounds{zero, evolution.getSMaxExpr(zero, last)}, step));
  }

  const Loop &loop;
  const BasicBlock &user;
  ScalarEvolution &evolution;
  Type *word;
  const SCEV *zero;
};

} // namespace

Value *createDisjointCheck(IRBuilderBase &builder, const Loop &loop, Instruction &writer,
                           const ByteRange &range, ScalarEvolution &evolution) {
  Type *word = builder.getInt64Ty();
  auto *store = dyn_cast<StoreInst>(&writer);
  const SCEV *address = evolution.getSCEV(store ? store->getPointerOperand()
                                                : cast<MemIntrinsic>(writer).getRawDest());
  const SCEV *size = store ? evolution.getStoreSizeOfExpr(word, store->getValueOperand()->getType())
                           : evolution.getNoopOrZeroExtend(
                                 evolution.getSCEV(cast<MemIntrinsic>(writer).getLength()), word);
  const SCEV *base = evolution.getPointerBase(address);
  if (!evolution.isLoopInvariant(base, &loop) || base->getType() != range.base->getType())
    return nullptr;
  BoundsFinder finder(loop, *writer.getParent(), evolution);
  const std::optional<Bounds> offsets = finder.find(evolution.removePointerBase(address));
  const std::optional<Bounds> sizes = finder.find(size);
  if (!offsets || !sizes)
    return nullptr;
  finder.constrain(*sizes, 0, largestFactor);

  const SCEV *begin = evolution.getAddExpr(base, offsets->lowest);
  const SCEV *end = evolution.getAddExpr(base, offsets->highest, sizes->highest);
  SCEVExpander expander(evolution, "bound");
  Instruction *position = &*builder.GetInsertPoint();
  auto isExpandable = [&](const SCEV *value) { return expander.isSafeToExpandAt(value, position); };
  if (!isExpandable(begin) || !isExpandable(end) ||
      !all_of(finder.constraints,
              [&](const Constraint &constraint) { return isExpandable(constraint.value); }))
    return nullptr;
  auto expand = [&](const SCEV *value) { return expander.expandCodeFor(value, nullptr, position); };
  auto at = [&](int64_t offset) {
    return builder.CreatePtrAdd(range.base, builder.getInt64(offset));
  };

  Value *first = expand(begin), *last = expand(end);
  SmallVector<Value *> conditions{builder.CreateICmpULE(first, last),
                                  builder.CreateOr(builder.CreateICmpULE(last, at(range.begin)),
                                                   builder.CreateICmpUGE(first, at(range.end)))};
  for (auto [value, lowest, highest] : finder.constraints)
    conditions.push_back(
        builder.CreateICmpULE(builder.CreateSub(expand(value), builder.getInt64(lowest)),
                              builder.getInt64(highest - lowest)));
  // If the writer never runs, its address may be poison.
  return builder.CreateFreeze(builder.CreateAnd(conditions));
}

} // namespace hone::passes
