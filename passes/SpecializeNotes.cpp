#include "passes/Annotate.h"
#include "passes/DuplicateBlocks.h"
#include "passes/EvictFallbacks.h"
#include "passes/Specialize.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// In cycles.
constexpr double comparisonCost = 2;
/// The most instructions that guards may add to a function.
constexpr size_t growthBudget = 3000;

struct Candidate {
  Value *value;
  SmallVector<Constant *, maximumVariants> constants;
};

/// The first place where a value can be tested.
std::optional<BasicBlock::iterator> positionAfter(Value &value) {
  if (auto *argument = dyn_cast<Argument>(&value))
    return argument->getParent()->front().getFirstNonPHIOrDbgOrAlloca();
  auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction || instruction->isTerminator())
    return std::nullopt;
  return instruction->getInsertionPointAfterDef();
}

class NoteSpecializer {
public:
  NoteSpecializer(Function &function, const SpecializeOptions &options,
                  FunctionAnalysisManager &analyses)
      : function(function), analyses(analyses), guards(options, analyses) {}

  /// Returns whether there was anything to do.
  bool run() {
    const bool evicted = hoistCalleeGuards();
    const bool noted = collectCandidates();
    while (!candidates.empty())
      specializeNextGroup();
    watchFallbacks();
    return evicted || noted;
  }

private:
  void invalidate() { guards.invalidate(function); }

  bool hoistCalleeGuards() {
    bool evicted = false;
    for (; evictFallbacks(analyses.getResult<LoopAnalysis>(function)); evicted = true)
      invalidate();
    if (!evicted)
      return false;
    LoopPassManager loopPasses;
    loopPasses.addPass(LICMPass(LICMOptions()));
    loopPasses.addPass(SimpleLoopUnswitchPass());
    FunctionPassManager passes;
    passes.addPass(createFunctionToLoopPassAdaptor(std::move(loopPasses), /*UseMemorySSA=*/true));
    passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
    passes.run(function, analyses);
    invalidate();
    return true;
  }

  void watchFallbacks() {
    SmallVector<Instruction *> fallbacks;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction); call && call->hasFnAttr(fallbackTag))
        fallbacks.push_back(call);
    for (Instruction *call : fallbacks)
      guards.reportMiss(*call, 0);
    invalidate();
  }

  /// Takes the notes out, and lists their values so that each comes after those that dominate it.
  bool collectCandidates() {
    SmallDenseMap<Value *, SmallVector<Constant *, maximumVariants>> noted;
    const SmallVector<Note> notes = findNotes(function);
    for (const Note &note : notes) {
      if (positionAfter(*note.value()) && !note.constants().empty() &&
          noted.try_emplace(note.value(), note.constants()).second)
        guards.setName(*note.value(), note.name());
      note.call->eraseFromParent();
    }
    auto add = [&](Value &value) {
      if (auto found = noted.find(&value); found != noted.end() && !value.use_empty())
        candidates.push_back({&value, found->second});
    };
    if (!noted.empty()) {
      for_each(function.args(), add);
      for (BasicBlock *block : ReversePostOrderTraversal(&function))
        for_each(*block, add);
    }
    return !notes.empty();
  }

  /// What a guard in `block` would govern: the blocks that it dominates, until its loop repeats.
  BlockSet regionFrom(BasicBlock &block) const {
    const Loop *loop = analyses.getResult<LoopAnalysis>(function).getLoopFor(&block);
    SmallVector<BasicBlock *> dominated;
    analyses.getResult<DominatorTreeAnalysis>(function).getDescendants(&block, dominated);
    return {from_range, make_filter_range(dominated, [&](BasicBlock *candidate) {
              return !loop || loop->contains(candidate);
            })};
  }

  double costOf(const BlockSet &blocks) const {
    double cost = 0;
    for (const BasicBlock *block : blocks)
      cost += guards.frequency(*block) * double(block->size());
    return cost;
  }

  /// Takes the first candidate, and the later ones that can share its guard.
  SmallVector<Candidate> takeGroup() {
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    SmallVector<Candidate> group{candidates.front()};
    candidates.erase(candidates.begin());
    BasicBlock *block = (*positionAfter(*group.front().value))->getParent();
    BlockSet region = regionFrom(*block);
    const double cost = costOf(region);
    erase_if(candidates, [&](const Candidate &candidate) {
      BasicBlock *later = (*positionAfter(*candidate.value))->getParent();
      if (!region.contains(later) || loops.getLoopFor(later) != loops.getLoopFor(block))
        return false;
      BlockSet narrower = regionFrom(*later);
      if (costOf(narrower) < 0.8 * cost)
        return false;
      region = std::move(narrower);
      group.push_back(candidate);
      return true;
    });
    return group;
  }

  /// A tuple for each value of the candidate that has several. Only one may, as nothing says which
  /// values occur together.
  SmallVector<SmallVector<Assumption>> chooseTuples(ArrayRef<Candidate> group) const {
    SmallVector<Assumption> common;
    const Candidate *several = nullptr;
    double bestSaving = 0;
    for (const Candidate &candidate : group) {
      const Assumption first{candidate.value, candidate.constants.front()};
      const FoldEstimate estimate = guards.estimate(function, first);
      if (!estimate.steers && !guards.options.everything)
        continue;
      if (candidate.constants.size() == 1) {
        common.push_back(first);
      } else if (estimate.saving > std::max(bestSaving, 2 * minimumGain * estimate.cost)) {
        several = &candidate;
        bestSaving = estimate.saving;
      }
    }
    SmallVector<SmallVector<Assumption>> tuples;
    if (several)
      for (Constant *constant : several->constants)
        tuples.emplace_back(common).push_back({several->value, constant});
    else if (!common.empty())
      tuples.push_back(common);
    return tuples;
  }

  void specializeNextGroup() {
    const SmallVector<Candidate> group = takeGroup();
    const auto tuples = chooseTuples(group);
    if (tuples.empty() || !guards.hasRoom(tuples.size()))
      return;
    BasicBlock::iterator position = *positionAfter(*group.back().value);
    BasicBlock *head = position->getParent();
    const double frequency = guards.frequency(*head);
    const FoldEstimate estimate = guards.estimate(function, tuples.front());
    const double price = comparisonCost * frequency * double(tuples.front().size() * tuples.size());
    if (estimate.saving < minimumGain * estimate.cost + price && !guards.options.everything)
      return guards.declineForSmallGain(tuples.front());

    BlockSet region = regionFrom(*head);
    const double regionCost = costOf(region) / std::max(frequency, 1e-9);
    region.remove(head);
    // A guard inside a large loop body still serves the rest of its own block.
    if (growth + (countInstructions(region) + head->size()) * tuples.size() > growthBudget)
      region.clear();
    BasicBlock *first = head->splitBasicBlock(position, "specialized");
    region.insert(first);
    if (canDuplicate(region)) {
      growth += countInstructions(region) * tuples.size();
      version(*head, region, tuples, regionCost);
    }
    invalidate();
  }

  /// The original blocks serve the first tuple, so that later candidates in them get their turn.
  void version(BasicBlock &head, const BlockSet &region, ArrayRef<SmallVector<Assumption>> tuples,
               double cost) {
    BasicBlock *first = head.getSingleSuccessor();
    LLVMContext &context = function.getContext();
    BasicBlock *test = &head;
    SmallVector<BlockSet> arms{region};
    BasicBlock *armEntry = first;
    SmallVector<BasicBlock *> entries{first};
    for (const auto &tuple : tuples) {
      ValueToValueMapTy map;
      duplicateBlocks(region, map, [&] {
        BasicBlock *miss = BasicBlock::Create(context, "miss", &function);
        test->getTerminator()->eraseFromParent();
        IRBuilder<> builder(test);
        builder.CreateCondBr(createCondition(builder, tuple), armEntry, miss,
                             &tuple == &tuples.back() ? guards.likely(context) : nullptr);
        armEntry = cast<BasicBlock>(map[first]);
        IRBuilder<>(miss).CreateBr(armEntry);
        test = miss;
      });
      entries.push_back(armEntry);
      arms.push_back(copiesOf(region, map));
    }
    for (auto [tuple, arm, entry] : zip(tuples, arms, entries)) {
      substitute(arm, tuple);
      IRBuilder<> builder(entry, entry->getFirstInsertionPt());
      guards.recordVariant(builder, tuple);
    }
    guards.reportMiss(*test->getTerminator(), cost);

    guards.keepSmall(arms.back());
  }

  Function &function;
  FunctionAnalysisManager &analyses;
  GuardBuilder guards;
  SmallVector<Candidate> candidates;
  size_t growth = 0;
};

} // namespace

PreservedAnalyses SpecializeNotesPass::run(Function &function, FunctionAnalysisManager &analyses) {
  return NoteSpecializer(function, options, analyses).run() ? PreservedAnalyses::none()
                                                            : PreservedAnalyses::all();
}

} // namespace hone::passes
