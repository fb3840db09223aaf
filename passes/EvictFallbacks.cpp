#include "passes/EvictFallbacks.h"

#include "passes/Annotate.h"
#include "passes/DuplicateBlocks.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr size_t sizeLimit = 400;
constexpr StringLiteral evictedTag = "hone-evicted";

/// The blocks of the loop's own fallbacks. None, if other calls would keep its loads in anyway.
BlockSet findFallbacks(const Loop &loop, const LoopInfo &loops) {
  BlockSet fallbacks;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call || call->onlyReadsMemory() || call->onlyAccessesInaccessibleMemOrArgMem())
        continue;
      if (!call->hasFnAttr(fallbackTag) || call->hasFnAttr(evictedTag) ||
          loops.getLoopFor(block) != &loop || block == loop.getHeader() ||
          !block->getSinglePredecessor() || !block->phis().empty() || block->isEHPad())
        return {};
      fallbacks.insert(block);
    }
  return fallbacks;
}

bool evict(const Loop &loop, const BlockSet &fallbacks) {
  BasicBlock *header = loop.getHeader();
  BlockSet rest = fallbacks;
  for (size_t index = 0; index < rest.size(); ++index)
    for (BasicBlock *next : successors(rest[index]))
      if (next != header && loop.contains(next))
        rest.insert(next);
  if (header->isEHPad() || countInstructions(rest) > sizeLimit || !canDuplicate(rest))
    return false;

  for (BasicBlock *block : fallbacks)
    for (Instruction &instruction : *block)
      if (auto *call = dyn_cast<CallBase>(&instruction); call && call->hasFnAttr(fallbackTag))
        call->addFnAttr(Attribute::get(call->getContext(), evictedTag));
  ValueToValueMapTy map;
  duplicateBlocks(rest, map, [&] {
    for (BasicBlock *block : fallbacks)
      block->getSinglePredecessor()->getTerminator()->replaceSuccessorWith(
          block, cast<BasicBlock>(map[block]));
  });
  BlockSet entries;
  for (BasicBlock *predecessor : predecessors(header))
    if (!loop.contains(predecessor))
      entries.insert(predecessor);
  SplitBlockPredecessors(header, entries.getArrayRef(), ".afresh");
  EliminateUnreachableBlocks(*header->getParent());
  return true;
}

} // namespace

bool evictFallbacks(LoopInfo &loops) {
  return any_of(loops.getLoopsInPreorder(), [&](const Loop *loop) {
    const BlockSet fallbacks = findFallbacks(*loop, loops);
    return !fallbacks.empty() && evict(*loop, fallbacks);
  });
}

} // namespace hone::passes
