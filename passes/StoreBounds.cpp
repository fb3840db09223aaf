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
    if (PHINode *cursor = asCursor(value))
      return add(find(startOf(*cursor)), findDrift(*cursor));
    const ConstantRange range = evolution.getSignedRange(value).sextOrTrunc(64);
    if (range.getSignedMin().sge(-largestBlindReach) && range.getSignedMax().sle(largestBlindReach))
      return Bounds{evolution.getConstant(range.getSignedMin()),
                    evolution.getConstant(range.getSignedMax())};
    if (auto *conversion = dyn_cast<SCEVIntegralCastExpr>(value))
      return findOfConversion(*conversion);
    return std::nullopt;
  }

  /// The phi, if `value` is one of the loop's own that has no closed form, like `out` in
  /// `if (keep) *out++ = x`.
  PHINode *asCursor(const SCEV *value) const {
    auto *unknown = dyn_cast<SCEVUnknown>(value);
    auto *phi = unknown ? dyn_cast<PHINode>(unknown->getValue()) : nullptr;
    return phi && loop.contains(phi) && loop.getLoopLatch() && findSource(phi) ? phi : nullptr;
  }

  const SCEV *startOf(PHINode &cursor) const {
    return evolution.getSCEV(
        findSource(&cursor)->phi->getIncomingValueForBlock(loop.getLoopPreheader()));
  }

  /// How far a cursor gets from its start.
  std::optional<Bounds> findDrift(PHINode &cursor) {
    const Source within = *findSource(&cursor);
    const std::optional<Source> trip =
        findSource(within.phi->getIncomingValueForBlock(loop.getLoopLatch()));
    const std::optional<Bounds> count =
        findCount(evolution.getSymbolicMaxBackedgeTakenCount(&loop));
    if (!trip || trip->phi != within.phi || !count)
      return std::nullopt;
    return add(Bounds{zero, evolution.getConstant(word, within.farthest)},
               scale(Bounds{zero, count->highest}, evolution.getConstant(word, trip->farthest)));
  }

  std::optional<Bounds> add(std::optional<Bounds> left, std::optional<Bounds> right) const {
    if (!left || !right)
      return std::nullopt;
    return Bounds{evolution.getAddExpr(left->lowest, right->lowest),
                  evolution.getAddExpr(left->highest, right->highest)};
  }

  void constrain(const Bounds &bounds, int64_t lowest, int64_t highest) {
    constraints.append({{bounds.lowest, lowest, highest}, {bounds.highest, lowest, highest}});
  }

  SmallVector<Constraint> constraints;

private:
  /// A value is a phi of the loop's header plus between nothing and `farthest`.
  struct Source {
    PHINode *phi;
    uint64_t farthest;
  };

  std::optional<Source> findSource(Value *value, unsigned depth = 4) const {
    const SCEV *expression = evolution.getSCEV(value);
    uint64_t step = 0;
    if (auto *sum = dyn_cast<SCEVAddExpr>(expression); sum && sum->getNumOperands() == 2)
      if (auto *constant = dyn_cast<SCEVConstant>(sum->getOperand(0))) {
        step = constant->getAPInt().getLimitedValue();
        expression = sum->getOperand(1);
      }
    auto *unknown = dyn_cast<SCEVUnknown>(expression);
    auto *phi = unknown ? dyn_cast<PHINode>(unknown->getValue()) : nullptr;
    if (!phi || !loop.contains(phi) || step > largestBlindReach || depth == 0)
      return std::nullopt;
    if (phi->getParent() == loop.getHeader())
      return Source{phi, step};
    std::optional<Source> merged;
    for (Value *incoming : phi->incoming_values()) {
      const std::optional<Source> source = findSource(incoming, depth - 1);
      if (!source || (merged && merged->phi != source->phi))
        return std::nullopt;
      merged = {source->phi, std::max(source->farthest + step, merged ? merged->farthest : 0)};
    }
    return merged;
  }

  std::optional<Bounds> findCount(const SCEV *repeats) {
    if (isa<SCEVCouldNotCompute>(repeats))
      return std::nullopt;
    const std::optional<Bounds> count = find(
        evolution.getNoopOrZeroExtend(repeats, evolution.getWiderType(word, repeats->getType())));
    if (count)
      constrain(*count, 0, largestFactor);
    return count;
  }

  const SCEV *widen(const SCEV *value) const { return evolution.getNoopOrSignExtend(value, word); }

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
    const std::optional<Bounds> count = findCount(repeats);
    if (!recurrence.isAffine() || !count || !evolution.isLoopInvariant(step, &loop))
      return std::nullopt;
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
  BoundsFinder finder(loop, *writer.getParent(), evolution);
  std::optional<Bounds> offsets = finder.find(evolution.removePointerBase(address));
  if (PHINode *cursor = finder.asCursor(base)) {
    base = finder.startOf(*cursor);
    offsets = finder.add(offsets, finder.findDrift(*cursor));
  }
  const std::optional<Bounds> sizes = finder.find(size);
  if (!offsets || !sizes || !evolution.isLoopInvariant(base, &loop) ||
      base->getType() != range.base->getType())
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
