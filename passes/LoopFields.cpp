#include "passes/LoopFields.h"

#include "passes/ProbePlan.h"

#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// Memory is mapped in blocks of at least this many bytes.
constexpr uint64_t smallestPage = 4096;

/// A constant offset from a pointer.
using Place = std::pair<Value *, int64_t>;

Place placeOf(Instruction &access) {
  int64_t offset = 0;
  Value *base = GetPointerBaseWithConstantOffset(getLoadStorePointerOperand(&access), offset,
                                                 access.getDataLayout());
  return {base, offset};
}

/// The places that are certainly accessed as the loop starts, with nothing freed in between.
SmallDenseMap<Value *, int64_t> findAnchors(const Loop &loop) {
  SmallDenseMap<Value *, int64_t> anchors;
  for (Instruction &instruction : *loop.getHeader()) {
    if (isa<LoadInst, StoreInst>(instruction))
      anchors.insert(placeOf(instruction));
    if (!isGuaranteedToTransferExecutionToSuccessor(&instruction))
      break;
  }
  BasicBlock *block = loop.getLoopPreheader();
  for (unsigned steps = 0; block && steps < 4; ++steps, block = block->getUniquePredecessor())
    for (Instruction &instruction : reverse(*block)) {
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && !call->hasFnAttr(Attribute::NoFree))
        return anchors;
      if (isa<LoadInst, StoreInst>(instruction))
        anchors.insert(placeOf(instruction));
    }
  return anchors;
}

class FieldFinder {
public:
  explicit FieldFinder(const Loop &loop) : loop(loop), anchors(findAnchors(loop)) {}

  std::optional<LoopFields> find() {
    for (BasicBlock *block : loop.blocks())
      if (!all_of(*block, [&](Instruction &instruction) { return addWriter(instruction); }))
        return std::nullopt;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block)
        if (auto *load = dyn_cast<LoadInst>(&instruction))
          addLoad(*load);
    return std::move(result);
  }

private:
  bool addWriter(Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd() ||
        (call && call->onlyAccessesInaccessibleMemory()))
      return true;
    result.writers.push_back(&instruction);
    if (isa<StoreInst>(instruction))
      written.insert(placeOf(instruction));
    return isa<StoreInst, MemIntrinsic>(instruction) && !instruction.isVolatile() &&
           !instruction.isAtomic();
  }

  void addLoad(LoadInst &load) {
    const Place place = placeOf(load);
    if (!load.isSimple() || !isObservable(*load.getType()) || load.getPointerAddressSpace() != 0 ||
        written.contains(place) || !loop.isLoopInvariant(place.first))
      return;
    const DataLayout &dataLayout = load.getDataLayout();
    Field field{{place.first, place.second,
                 place.second + int64_t(dataLayout.getTypeStoreSize(load.getType()))},
                std::nullopt,
                {}};
    if (!isDereferenceablePointer(load.getPointerOperand(), load.getType(), dataLayout)) {
      const auto anchor = anchors.find(place.first);
      if (anchor == anchors.end())
        return;
      field.anchor = anchor->second;
    }
    const auto [entry, isNew] = indices.try_emplace({place, load.getType()}, result.fields.size());
    if (isNew)
      result.fields.push_back(field);
    result.fields[entry->second].loads.push_back(&load);
  }

  const Loop &loop;
  const SmallDenseMap<Value *, int64_t> anchors;
  SmallDenseSet<Place, 8> written;
  SmallDenseMap<std::pair<Place, Type *>, size_t> indices;
  LoopFields result;
};

} // namespace

Value *Field::readEarly(IRBuilderBase &builder, SmallVectorImpl<Value *> &conditions) const {
  Value *address = builder.CreatePtrAdd(range.base, builder.getInt64(range.begin));
  if (!anchor)
    return builder.CreateAlignedLoad(load().getType(), address, Align(1));
  // The program may never get to its load. But what is on the anchor's page can be read all the
  // same, by a volatile load, since it may lie outside the object.
  Type *word = builder.getInt64Ty();
  Value *known = builder.CreatePtrAdd(range.base, builder.getInt64(*anchor));
  Value *page = builder.CreateIntrinsic(Intrinsic::ptrmask, {known->getType(), word},
                                        {known, builder.getInt64(-smallestPage)});
  conditions.push_back(builder.CreateICmpULE(
      builder.CreateSub(builder.CreatePtrToInt(address, word), builder.CreatePtrToInt(page, word)),
      builder.getInt64(smallestPage - (range.end - range.begin))));
  return builder.CreateAlignedLoad(load().getType(),
                                   builder.CreateSelect(conditions.back(), address, page), Align(1),
                                   /*isVolatile=*/true);
}

std::optional<LoopFields> findLoopFields(const Loop &loop) { return FieldFinder(loop).find(); }

} // namespace hone::passes
