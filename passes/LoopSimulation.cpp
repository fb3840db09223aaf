#include "passes/LoopSimulation.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// A constant, or an invariant base plus a constant, as in `for (p = a; p != a + 4; ++p)`.
struct Term {
  Value *base = nullptr;
  Constant *constant = nullptr;

  explicit operator bool() const { return constant != nullptr; }
};

/// The values of one iteration at a time.
class Iteration {
public:
  Iteration(const Loop &loop, const ValueSolver &solver)
      : loop(loop), solver(solver), layout(loop.getHeader()->getDataLayout()) {}

  /// Starts the iteration that an edge from `predecessor` leads to.
  void enterFrom(BasicBlock *predecessor) {
    Terms next;
    for (PHINode &phi : loop.getHeader()->phis())
      if (loop.isLoopInvariant(phi.getIncomingValueForBlock(predecessor)) || terms.lookup(&phi))
        next[&phi] = evaluate(phi.getIncomingValueForBlock(predecessor));
    terms = std::move(next);
  }

  Constant *constantOf(Value *value) {
    const Term term = evaluate(value);
    return term.base ? nullptr : term.constant;
  }

private:
  using Terms = SmallDenseMap<Value *, Term, 16>;
  static constexpr unsigned maxDepth = 8;

  Term evaluate(Value *value, unsigned depth = 0) {
    value = solver.simplified(value);
    if (auto *constant = dyn_cast<Constant>(value))
      return {nullptr, constant};
    if (auto known = terms.find(value); known != terms.end())
      return known->second;

    Term term;
    auto *instruction = dyn_cast<Instruction>(value);
    if (instruction && depth < maxDepth && !isa<PHINode, CallBase>(instruction))
      term = compute(*instruction, depth + 1);
    if (Type *type = value->getType(); !term && type->isIntOrPtrTy() && loop.isLoopInvariant(value))
      term = {value, ConstantInt::get(type->isPointerTy() ? layout.getIndexType(type) : type, 0)};
    return terms[value] = term;
  }

  Term compute(Instruction &instruction, unsigned depth) {
    SmallVector<Value *, 4> bases;
    SmallVector<Constant *, 4> constants;
    for (Value *operand : instruction.operands()) {
      const Term term = evaluate(operand, depth);
      if (!term)
        return {};
      bases.push_back(term.base);
      constants.push_back(term.constant);
    }

    const size_t baseCount = bases.size() - count(bases, nullptr);
    const unsigned opcode = instruction.getOpcode();
    const bool keepsBase =
        baseCount == 1 && (opcode == Instruction::Add || (opcode == Instruction::Sub && bases[0]));
    if (baseCount == 0)
      return {nullptr, ConstantFoldInstOperands(&instruction, constants, layout)};
    if (keepsBase)
      return {bases[0] ? bases[0] : bases[1],
              ConstantFoldInstOperands(&instruction, constants, layout)};
    if (auto *compare = dyn_cast<ICmpInst>(&instruction); compare && bases[0] == bases[1])
      return {nullptr, ConstantFoldCompareInstOperands(compare->getSignedPredicate(), constants[0],
                                                       constants[1], layout)};
    if (auto *address = dyn_cast<GEPOperator>(&instruction); address && baseCount == 1 && bases[0])
      return {bases[0], offsetOf(*address, constants)};
    return {};
  }

  /// Adds the indices of `address` to the offset that its pointer already has.
  Constant *offsetOf(const GEPOperator &address, ArrayRef<Constant *> operands) const {
    if (!all_of(operands, IsaPred<ConstantInt>))
      return nullptr;
    APInt offset = operands.front()->getUniqueInteger();
    const SmallVector<const Value *, 4> indices(operands.drop_front());
    if (!GEPOperator::accumulateConstantOffset(address.getSourceElementType(), indices, layout,
                                               offset))
      return nullptr;
    return ConstantInt::get(address.getContext(), offset);
  }

  const Loop &loop;
  const ValueSolver &solver;
  const DataLayout &layout;
  Terms terms;
};

/// The exits that every iteration passes, other than those that the solver has ruled out.
SmallVector<BranchInst *> findExitTests(const Loop &loop, const ValueSolver &solver,
                                        const DominatorTree &dominators) {
  SmallVector<BranchInst *> tests;
  for (const DomTreeNode *node = dominators.getNode(loop.getLoopLatch());
       node && loop.contains(node->getBlock()); node = node->getIDom()) {
    auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    if (branch && loop.isLoopExiting(node->getBlock()) &&
        !solver.constantOf(branch->getCondition()))
      tests.push_back(branch);
  }
  return tests;
}

} // namespace

std::optional<CountedLoop> simulateLoop(const Loop &loop, const ValueSolver &solver,
                                        const DominatorTree &dominators, unsigned maxTrips) {
  if (!loop.getLoopPredecessor() || !loop.getLoopLatch())
    return std::nullopt;
  SmallVector<BranchInst *> tests = findExitTests(loop, solver, dominators);
  if (tests.empty())
    return std::nullopt;

  Iteration iteration(loop, solver);
  auto outcomeOf = [&](BranchInst *test) {
    return dyn_cast_or_null<ConstantInt>(iteration.constantOf(test->getCondition()));
  };
  auto leaves = [&](BranchInst *test) {
    return !loop.contains(test->getSuccessor(outcomeOf(test)->isZero()));
  };

  for (unsigned trips = 0; trips <= maxTrips; ++trips) {
    iteration.enterFrom(trips == 0 ? loop.getLoopPredecessor() : loop.getLoopLatch());
    llvm::erase_if(tests, [&](BranchInst *test) { return !outcomeOf(test); });
    if (tests.empty())
      return std::nullopt;
    if (none_of(tests, leaves))
      continue;

    CountedLoop counted{trips, {}};
    for (BranchInst *test : tests)
      counted.constants.push_back(test->getCondition());
    for (PHINode &phi : loop.getHeader()->phis())
      if (iteration.constantOf(&phi))
        counted.constants.push_back(&phi);
    return counted;
  }
  return CountedLoop{};
}

} // namespace hone::passes
