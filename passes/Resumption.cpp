#include "passes/Resumption.h"

#include "passes/DebugInfo.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace hone::passes {
namespace {

void keepVariablesVisible(Function &function, ArrayRef<std::optional<LoopRegion>> regions) {
  const DominatorTree dominators(function);
  for (const auto &region : regions) {
    SmallPtrSet<const BasicBlock *, 8> done;
    for (const LoopRegion::Exit &exit :
         region ? ArrayRef(region->exits) : ArrayRef<LoopRegion::Exit>())
      if (done.insert(exit.to).second)
        restateVariables(
            *exit.to, dominators,
            [&](BasicBlock &block) { return region->blocks.contains(&block); },
            [&](Value &value) {
              return is_contained(make_first_range(exit.outputs.slots), &value);
            });
  }
}

} // namespace

Resumptions::Resumptions(Function &function, ArrayRef<std::optional<LoopRegion>> regions,
                         uint64_t minimumSize) {
  uint64_t size = minimumSize;
  for (const auto &region : regions) {
    if (!region)
      continue;
    size = std::max(size, region->inputs.size);
    for (const LoopRegion::Exit &exit : region->exits)
      size = std::max(size, exit.outputs.size);
  }
  // A slot that is left behind a split of the entry block would become a dynamic one.
  BasicBlock &entry = function.front();
  for (Instruction &instruction : make_early_inc_range(entry))
    if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && slot->isStaticAlloca())
      slot->moveBefore(entry.begin());
  IRBuilder<> builder(&entry, entry.begin());
  frame = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), size / 8));

  if (function.getSubprogram())
    keepVariablesVisible(function, regions);
  for (const auto &region : regions) {
    blocks.emplace_back();
    if (region)
      for (const LoopRegion::Exit &exit : region->exits)
        blocks.back().push_back(resumeAfter(exit));
  }
}

Value *Resumptions::frameAt(IRBuilderBase &builder, uint64_t offset) const {
  return builder.CreatePtrAdd(frame, builder.getInt64(offset));
}

BasicBlock *Resumptions::resumeAfter(const LoopRegion::Exit &exit) {
  BasicBlock *block = BasicBlock::Create(frame->getContext(), "resume", frame->getFunction());
  IRBuilder<> builder(block);
  for (auto [value, offset] : exit.outputs.slots)
    returned[cast<Instruction>(value)].push_back(builder.CreateAlignedLoad(
        value->getType(), frameAt(builder, offset), FrameLayout::alignment));
  builder.CreateBr(exit.to);
  for (PHINode &phi : exit.to->phis())
    phi.addIncoming(phi.getIncomingValueForBlock(exit.from), block);
  return block;
}

void Resumptions::dispatch(IRBuilderBase &builder, size_t region, Value &number) const {
  // Not a `switch`, which the fast instruction selector leaves to the slow one.
  for (auto [index, resumption] : enumerate(blocks[region])) {
    BasicBlock *next = BasicBlock::Create(builder.getContext(), "", frame->getFunction());
    builder.CreateCondBr(builder.CreateICmpEQ(&number, builder.getInt32(index + 1)), resumption,
                         next);
    builder.SetInsertPoint(next);
  }
}

void Resumptions::mergeOutputs() {
  for (auto &[definition, loads] : returned) {
    SSAUpdater updater;
    updater.Initialize(definition->getType(), "");
    updater.AddAvailableValue(definition->getParent(), definition);
    for (LoadInst *load : loads)
      updater.AddAvailableValue(load->getParent(), load);
    for (Use *use : to_vector(make_pointer_range(definition->uses())))
      if (auto *user = cast<Instruction>(use->getUser());
          isa<PHINode>(user) || user->getParent() != definition->getParent())
        updater.RewriteUse(*use);
    SmallVector<DbgVariableRecord *> records;
    findDbgValues(definition, records);
    for (DbgVariableRecord *record : records)
      if (record->getParent() != definition->getParent())
        record->replaceVariableLocationOp(definition,
                                          updater.GetValueInMiddleOfBlock(record->getParent()));
  }
}

} // namespace hone::passes
