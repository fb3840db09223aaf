#include "passes/FoldScenario.h"

#include "passes/FoldCosts.h"
#include "passes/LoopSimulation.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr unsigned maxUnrolledTrips = 128;
constexpr size_t maxUnrolledSize = 4096;

/// Whether `instruction` is a constant once its operands are.
bool foldsWithOperands(Instruction &instruction, const ValueSolver &solver) {
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    Value *table = solver.simplified(getUnderlyingObject(load->getPointerOperand()));
    auto *global = dyn_cast<GlobalVariable>(getUnderlyingObject(table));
    return load->isSimple() && global && global->isConstant() && global->hasDefinitiveInitializer();
  }
  return !isa<PHINode, CallBase, AllocaInst>(instruction) && !instruction.isTerminator() &&
         !instruction.mayReadOrWriteMemory();
}

} // namespace

FoldScenario::FoldScenario(Function &function, ArrayRef<Assumption> assumptions,
                           const DominatorTree &dominators, const LoopInfo &loops)
    : solver(function, assumptions, dominators) {
  for (const Loop *loop : loops)
    unroll(*loop, dominators);
}

void FoldScenario::unroll(const Loop &loop, const DominatorTree &dominators) {
  if (!solver.isLive(*loop.getHeader()))
    return;
  for (const Loop *inner : loop)
    unroll(*inner, dominators);
  const std::optional<CountedLoop> count = simulateLoop(loop, solver, dominators, maxUnrolledTrips);
  if (!count)
    return;
  counted.insert(&loop);
  if (!count->trips)
    return;

  size_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    size += solver.isLive(*block) ? block->size() : 0;
  for (const Loop *inner : loop) {
    // Copies of a loop that stays a loop gain next to nothing.
    if (solver.isLive(*inner->getHeader()) && !unrolledSizes.contains(inner))
      return;
    size += unrolledSizes.lookup(inner);
  }
  size *= *count->trips;
  if (size > maxUnrolledSize)
    return;
  unrolledSizes[&loop] = size;
  fixUsers(count->constants, loop);
}

void FoldScenario::fixUsers(ArrayRef<Value *> constants, const Loop &loop) {
  fixedByUnrolling.insert_range(constants);
  SmallVector<Value *> pending(constants);
  while (!pending.empty()) {
    for (User *user : pending.pop_back_val()->users()) {
      auto *instruction = cast<Instruction>(user);
      if (loop.contains(instruction) && foldsWithOperands(*instruction, solver) &&
          all_of(instruction->operand_values(), [&](Value *operand) { return isFixed(operand); }) &&
          fixedByUnrolling.insert(instruction).second)
        pending.push_back(instruction);
    }
  }
}

bool FoldScenario::opensToVectorizing(const Loop &loop) const {
  auto unrolls = [&](const Loop *inner) { return unrolledSizes.contains(inner); };
  if (loop.isInnermost() || unrolls(&loop) || !all_of(loop, unrolls))
    return false;
  auto staysCall = [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || isa<IntrinsicInst>(call) || isMarker(*call))
      return false;
    const Function *callee = solver.calleeOf(*call);
    return !callee || callee->isDeclaration();
  };
  return none_of(loop.blocks(), [&](const BasicBlock *block) {
    return solver.isLive(*block) && any_of(*block, staysCall);
  });
}

} // namespace hone::passes
