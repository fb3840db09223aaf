#include "passes/DuplicateBlocks.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace hone::passes {

bool canDuplicate(const BlockSet &blocks) {
  return none_of(blocks, [](const BasicBlock *block) {
    return block->hasAddressTaken() || any_of(*block, [](const Instruction &instruction) {
             auto *call = dyn_cast<CallBase>(&instruction);
             return isa<AllocaInst, CallBrInst>(instruction) ||
                    instruction.getType()->isTokenTy() ||
                    (call && (call->cannotDuplicate() || call->hasFnAttr(Attribute::ReturnsTwice)));
           });
  });
}

size_t countInstructions(const BlockSet &blocks) {
  size_t count = 0;
  for (const BasicBlock *block : blocks)
    count += block->size();
  return count;
}

BlockSet copiesOf(const BlockSet &blocks, ValueToValueMapTy &map) {
  return {from_range,
          map_range(blocks, [&](BasicBlock *block) { return cast<BasicBlock>(map[block]); })};
}

SmallVector<BasicBlock *> cloneBlocks(ArrayRef<BasicBlock *> blocks, Function &function,
                                      StringRef suffix, ValueToValueMapTy &map) {
  const SmallPtrSet<const BasicBlock *, 16> copied(from_range, blocks);
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : blocks) {
    copies.push_back(CloneBasicBlock(block, map, suffix, &function));
    map[block] = copies.back();
    for (PHINode &phi : copies.back()->phis())
      phi.removeIncomingValueIf(
          [&](unsigned index) { return !copied.contains(phi.getIncomingBlock(index)); },
          /*DeletePHIIfEmpty=*/false);
  }
  remapInstructionsInBlocks(copies, map);
  return copies;
}

void duplicateBlocks(const BlockSet &blocks, ValueToValueMapTy &map, function_ref<void()> connect) {
  const auto copies = cloneBlocks(blocks.getArrayRef(), *blocks.front()->getParent(), ".copy", map);
  for (auto [block, copy] : zip(blocks, copies))
    for (BasicBlock *successor : successors(block))
      if (!blocks.contains(successor))
        for (PHINode &phi : successor->phis())
          phi.addIncoming(phi.getIncomingValueForBlock(block), copy);
  connect();

  SmallVector<std::pair<Instruction *, Instruction *>> twins;
  for (BasicBlock *block : blocks)
    for (Instruction &original : *block)
      if (original.isUsedOutsideOfBlock(block) || any_of(original.users(), IsaPred<PHINode>))
        twins.emplace_back(&original, cast<Instruction>(map[&original]));
  SSAUpdater updater;
  for (auto [original, copy] : twins) {
    updater.Initialize(original->getType(), original->getName());
    SmallVector<Use *> uses;
    for (Instruction *definition : {original, copy}) {
      updater.AddAvailableValue(definition->getParent(), definition);
      for (Use &use : definition->uses())
        if (auto *user = cast<Instruction>(use.getUser());
            isa<PHINode>(user) || user->getParent() != definition->getParent())
          uses.push_back(&use);
    }
    for (Use *use : uses)
      updater.RewriteUse(*use);
    // A debugger is better told nothing than the value from the arm that wasn't taken.
    SmallVector<DbgVariableRecord *> records;
    findDbgValues(original, records);
    for (DbgVariableRecord *record : records)
      if (!blocks.contains(record->getParent()))
        record->setKillLocation();
  }
}

} // namespace hone::passes
