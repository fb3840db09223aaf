#include "passes/Annotate.h"
#include "passes/LoopFields.h"
#include "passes/SettingsArrays.h"
#include "passes/Specialize.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr size_t sizeLimit = 1000, checkLimit = 16, attemptLimit = 6;
/// In cycles.
constexpr double checkCost = 8;

/// The scopes of an inlined `restrict` parameter hold only within one trip.
MemoryLocation acrossTrips(const LoadInst &load) {
  MemoryLocation location = MemoryLocation::get(&load);
  location.AATags.Scope = location.AATags.NoAlias = nullptr;
  return location;
}

class LoopSpecializer {
public:
  LoopSpecializer(Loop &loop, GuardBuilder &guards, FunctionAnalysisManager &analyses)
      : loop(loop), head(*loop.getLoopPreheader()), function(*head.getParent()), guards(guards),
        analyses(analyses), blocks(from_range, loop.blocks()) {}

  /// Changes nothing.
  bool isPromising() {
    if (countInstructions(blocks) > sizeLimit || !canDuplicate(blocks) || !guards.hasRoom(1))
      return false;
    std::optional<LoopFields> found = findLoopFields(loop);
    if (!found)
      return false;
    reads = std::move(*found);
    const SmallVector<Assumption> assumptions = chooseConstants();
    if (assumptions.empty())
      return false;
    findChecks();
    const FoldEstimate estimate = guards.estimate(function, assumptions);
    cost = estimate.cost / std::max(guards.frequency(head), 1.0);
    const double price = checkCost * guards.frequency(head) * double(checks.size() + ranges.size());
    return checks.size() <= checkLimit &&
           (guards.options.everything || estimate.saving >= minimumGain * estimate.cost + price);
  }

  /// Returns the header of the generic copy. If a store's reach turns out to be unknown, that copy
  /// is the only one left.
  BasicBlock *specialize() {
    BasicBlock *header = loop.getHeader();
    BasicBlock *first = head.splitBasicBlock(head.getTerminator(), "specialized");
    blocks.insert(first);
    ValueToValueMapTy map;
    BranchInst *guard = nullptr;
    duplicateBlocks(blocks, map, [&] {
      head.getTerminator()->eraseFromParent();
      IRBuilder<> builder(&head);
      guard = builder.CreateCondBr(builder.getTrue(), first, cast<BasicBlock>(map[first]),
                                   guards.likely(head.getContext()));
    });
    BasicBlock *generic = guard->getSuccessor(1), *genericHeader = generic->getSingleSuccessor();

    IRBuilder<> builder(guard);
    SmallVector<Value *> conditions;
    const SmallVector<Assumption> assumptions = readFieldsOnce(builder, conditions);
    // Scalar evolution follows few of the operations that the constants now fold.
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      if (blocks.contains(block))
        for (Instruction &instruction : *block)
          if (Constant *folded = ConstantFoldInstruction(&instruction, function.getDataLayout()))
            instruction.replaceAllUsesWith(folded);
    guards.invalidate(function);
    const Loop &optimistic = *analyses.getResult<LoopAnalysis>(function).getLoopFor(header);
    auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (auto [writer, base] : checks)
      conditions.push_back(
          createDisjointCheck(builder, optimistic, *writer, ranges[base], evolution));

    if (is_contained(conditions, nullptr)) {
      ReplaceInstWithInst(guard, BranchInst::Create(generic));
      EliminateUnreachableBlocks(function);
    } else {
      guard->setCondition(builder.CreateAnd(conditions));
      builder.SetInsertPoint(first->getTerminator());
      guards.recordVariant(builder, assumptions);
      guards.reportMiss(*generic->getTerminator(), cost);
      const BlockSet copies = copiesOf(blocks, map);
      for (const Note &note : findNotes(function))
        if (copies.contains(note.call->getParent()) || isa<Constant>(note.value()))
          note.call->eraseFromParent();
      guards.keepSmall(copies);
    }
    guards.invalidate(function);
    return genericHeader;
  }

private:
  /// Finds the fields that have a likely value and steer, and assumes it of each load of them.
  SmallVector<Assumption> chooseConstants() {
    DenseMap<const Value *, Note> likely;
    for (const Note &note : findNotes(function))
      if (note.constants().size() == 1)
        likely[note.value()] = note;
    SmallVector<Assumption> all;
    for (const Field &field : reads.fields) {
      const auto *noted =
          find_if(field.loads, [&](LoadInst *load) { return likely.contains(load); });
      if (noted == field.loads.end())
        continue;
      const Note note = likely.lookup(*noted);
      const auto own = map_to_vector(
          field.loads, [&](LoadInst *load) { return Assumption{load, note.constants().front()}; });
      if (guards.options.everything || guards.estimate(function, own).steers) {
        constants[&field.load()] = own.front().constant;
        names[&field.load()] = note.name();
        append_range(all, own);
      }
    }
    return all;
  }

  /// Keeps the fields that sit beside an assumed one, and pointers, which stores may go through.
  void findChecks() {
    SmallPtrSet<Value *, 4> bases;
    for (const Field &field : reads.fields)
      if (constants.contains(&field.load()))
        bases.insert(field.range.base);
    erase_if(reads.fields, [&](const Field &field) {
      return !bases.contains(field.range.base) && !field.load().getType()->isPointerTy();
    });
    auto &aliases = analyses.getResult<AAManager>(function);
    for (const Field &field : reads.fields) {
      ByteRange &range = ranges.try_emplace(field.range.base, field.range).first->second;
      range.begin = std::min(range.begin, field.range.begin);
      range.end = std::max(range.end, field.range.end);
      for (Instruction *writer : reads.writers)
        if (any_of(field.loads, [&](LoadInst *load) {
              return isModSet(aliases.getModRefInfo(writer, acrossTrips(*load)));
            }))
          checks.insert({writer, range.base});
    }
  }

  SmallVector<Assumption> readFieldsOnce(IRBuilderBase &builder,
                                         SmallVectorImpl<Value *> &conditions) {
    SmallVector<Assumption> assumptions;
    for (const Field &field : reads.fields) {
      Value *value = field.readEarly(builder, conditions);
      guards.setName(*value, names.lookup(&field.load()));
      for (LoadInst *load : field.loads)
        load->replaceAllUsesWith(value);
      if (Constant *constant = constants.lookup(&field.load())) {
        conditions.push_back(createSameBits(builder, value, constant));
        assumptions.push_back({value, constant});
      }
    }
    substitute(blocks, assumptions);
    return assumptions;
  }

  const Loop &loop;
  BasicBlock &head;
  Function &function;
  GuardBuilder &guards;
  FunctionAnalysisManager &analyses;
  BlockSet blocks;
  LoopFields reads;
  double cost = 0;
  /// By each field's first load.
  SmallDenseMap<const Value *, Constant *> constants;
  SmallDenseMap<const Value *, std::string> names;
  SmallDenseMap<Value *, ByteRange> ranges;
  /// Each writer, with the base of the fields that it might reach.
  SmallSetVector<std::pair<Instruction *, Value *>, 8> checks;
};

/// Moves an address such as `&columns[c]` out of the loops in which it doesn't change.
void hoistAddresses(const LoopInfo &loops) {
  const auto outerFirst = loops.getLoopsInPreorder();
  for (const Loop *loop : reverse(outerFirst))
    for (BasicBlock *block : loop->blocks())
      for (Instruction &instruction : *block)
        if (auto *load = dyn_cast<LoadInst>(&instruction)) {
          bool changed = false;
          loop->makeLoopInvariant(load->getPointerOperand(), changed);
        }
}

void specializeLoops(Function &function, GuardBuilder &guards, FunctionAnalysisManager &analyses) {
  hoistAddresses(analyses.getResult<LoopAnalysis>(function));
  // Outer loops first, since a guard there is tested least often.
  SmallPtrSet<const BasicBlock *, 8> tried;
  size_t attempts = 0;
  for (bool changed = true; changed && attempts < attemptLimit; attempts += changed)
    changed =
        any_of(analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder(), [&](Loop *loop) {
          if (!loop->getLoopPreheader() || !tried.insert(loop->getHeader()).second)
            return false;
          LoopSpecializer specializer(*loop, guards, analyses);
          if (!specializer.isPromising())
            return false;
          tried.insert(specializer.specialize());
          return true;
        });
}

} // namespace

PreservedAnalyses SpecializeLoopsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  if (loops.empty() ||
      (findNotes(function).empty() && all_of(loops, std::mem_fn(&Loop::isInnermost))))
    return PreservedAnalyses::all();
  // Just enough to show what is invariant. More would lose the `nsw` flags that the constants need.
  FunctionPassManager cleanUp;
  cleanUp.addPass(SROAPass(SROAOptions::PreserveCFG));
  cleanUp.addPass(InstSimplifyPass());
  // Rotation makes a loop's first loads certain to happen once it is entered.
  cleanUp.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass()));
  cleanUp.run(function, analyses);

  GuardBuilder guards(options, analyses);
  specializeLoops(function, guards, analyses);
  if (noteSettingsArrays(function, guards, analyses))
    specializeLoops(function, guards, analyses);
  return PreservedAnalyses::none();
}

} // namespace hone::passes
