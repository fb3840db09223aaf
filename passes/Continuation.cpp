#include "passes/Continuation.h"

#include "passes/DebugInfo.h"
#include "passes/DuplicateBlocks.h"
#include "passes/SourceNames.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// Finds the inputs that can stay `noalias`. If several point into one object, the first is the
/// base of the others, which travel as offsets from it. Maps each such input to its base.
SmallDenseMap<Value *, Value *> findPrivatePointers(const LoopRegion &region) {
  SmallVector<std::pair<Value *, const Value *>> pointers;
  SmallPtrSet<const Value *, 8> ambiguous;
  for (Value *input : make_first_range(region.inputs.slots)) {
    // A pointer inside an aggregate or a vector counts as captured.
    if (!input->getType()->isPointerTy())
      continue;
    SmallVector<const Value *, 4> objects;
    getUnderlyingObjects(input, objects, nullptr, /*MaxLookup=*/0);
    if (objects.size() == 1)
      pointers.emplace_back(input, objects.front());
    else
      ambiguous.insert_range(objects);
  }
  // A call may return a pointer into its argument without capturing it.
  SmallSetVector<const Value *, 8> sources(from_range, make_second_range(pointers));
  sources.insert_range(ambiguous);
  for (size_t index = 0; index < sources.size(); ++index)
    if (auto *call = dyn_cast<CallBase>(sources[index]))
      for (const Value *argument : call->args()) {
        SmallVector<const Value *, 4> objects;
        getUnderlyingObjects(argument, objects, nullptr, /*MaxLookup=*/0);
        sources.insert_range(objects);
        ambiguous.insert_range(objects);
      }
  SmallDenseMap<const Value *, Value *> firstInto;
  SmallDenseMap<Value *, Value *> bases;
  for (auto [input, object] : pointers) {
    auto *definition = dyn_cast<Instruction>(object);
    if (!isIdentifiedFunctionLocal(object) || ambiguous.contains(object) ||
        (definition && region.blocks.contains(definition->getParent())) ||
        PointerMayBeCaptured(object, /*ReturnCaptures=*/false))
      continue;
    bases[input] = firstInto.try_emplace(object, input).first->second;
  }
  return bases;
}

/// Keeps what the parent knew about a pointer, which lets loads through it leave the loop.
void describePointer(const Value &input, Argument &argument, const DataLayout &dataLayout) {
  bool canBeNull = false, canBeFreed = false;
  AttrBuilder attributes(argument.getContext());
  const uint64_t bytes = input.getPointerDereferenceableBytes(dataLayout, canBeNull, canBeFreed);
  if (!canBeNull && !canBeFreed)
    attributes.addDereferenceableAttr(bytes);
  attributes.addAlignmentAttr(input.getPointerAlignment(dataLayout));
  argument.addAttrs(attributes);
}

Function *createFunction(Function &parent, ArrayRef<Type *> parameters, const Twine &name) {
  LLVMContext &context = parent.getContext();
  Function *function =
      Function::Create(FunctionType::get(Type::getInt32Ty(context), parameters, false),
                       GlobalValue::ExternalLinkage, name, parent.getParent());
  // The other attributes describe the parent's contract with its callers.
  for (const Attribute &attribute : parent.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() ||
        is_contained({Attribute::StrictFP, Attribute::NullPointerIsValid, Attribute::NoRedZone,
                      Attribute::NoImplicitFloat, Attribute::MustProgress, Attribute::UWTable,
                      Attribute::NoUnwind},
                     attribute.getKindAsEnum()))
      function->addFnAttr(attribute);
  return function;
}

void copyRegion(const LoopRegion &region, Function &body, ValueToValueMapTy &map,
                const DenseMap<PHINode *, Value *> &initialValues) {
  BasicBlock *start = &body.front();
  IRBuilder<> builder(start);
  for (AllocaInst *local : region.locals)
    map[local] = builder.Insert(local->clone());
  const auto copies = cloneBlocks(region.blocks.getArrayRef(), body, "", map);
  // The slots of the baseline frame simply stay alive.
  for (BasicBlock *block : region.blocks)
    for (Instruction &instruction : *block)
      if (instruction.isLifetimeStartOrEnd() &&
          !is_contained(region.locals, instruction.getOperand(0)))
        cast<Instruction>(map[&instruction])->eraseFromParent();
  builder.CreateBr(copies.front());
  for (PHINode &phi : region.header->phis())
    cast<PHINode>(map[&phi])->addIncoming(initialValues.lookup(&phi), start);

  Value *frame = body.getArg(body.arg_size() - 1);
  for (auto [index, exit] : enumerate(region.exits)) {
    builder.SetInsertPoint(BasicBlock::Create(body.getContext(), "exit", &body));
    cast<BasicBlock>(map[exit.from])
        ->getTerminator()
        ->replaceSuccessorWith(exit.to, builder.GetInsertBlock());
    if (isa<UnreachableInst>(exit.to->front())) {
      builder.CreateUnreachable();
      continue;
    }
    for (auto [value, offset] : exit.outputs.slots)
      builder.CreateAlignedStore(map[value], builder.CreatePtrAdd(frame, builder.getInt64(offset)),
                                 FrameLayout::alignment);
    builder.CreateRet(builder.getInt32(index + 1));
  }
}

} // namespace

Continuation createContinuation(const LoopRegion &region, StringRef name, ValueToValueMapTy &map) {
  Function &parent = *region.header->getParent();
  LLVMContext &context = parent.getContext();
  const auto bases = findPrivatePointers(region);
  auto travelsAsOffset = [&](Value *input) { return bases.lookup_or(input, input) != input; };

  IRBuilder<> builder(context);
  Function *entry = createFunction(parent, {builder.getPtrTy()}, name);
  builder.SetInsertPoint(BasicBlock::Create(context, "", entry));
  SmallDenseMap<Value *, Value *> loaded;
  SmallVector<Value *> arguments;
  for (auto [input, offset] : region.inputs.slots) {
    Value *value = loaded[input] = builder.CreateAlignedLoad(
        input->getType(), builder.CreatePtrAdd(entry->getArg(0), builder.getInt64(offset)),
        FrameLayout::alignment);
    if (travelsAsOffset(input))
      value = builder.CreatePtrDiff(builder.getInt8Ty(), value, loaded[bases.lookup(input)]);
    arguments.push_back(value);
  }
  arguments.push_back(entry->getArg(0));

  Function *body = createFunction(
      parent, map_to_vector(arguments, [](Value *value) { return value->getType(); }),
      name + ".body");
  body->setLinkage(GlobalValue::InternalLinkage);
  // Inlining would trade its `noalias` arguments for weaker metadata.
  body->addFnAttr(Attribute::NoInline);
  if (parent.hasPersonalityFn())
    body->setPersonalityFn(parent.getPersonalityFn());
  builder.CreateRet(builder.CreateCall(body, arguments));

  builder.SetInsertPoint(BasicBlock::Create(context, "", body));
  SmallDenseMap<Value *, Value *> received;
  DenseMap<PHINode *, Value *> initialValues;
  for (auto [input, argument] : zip(make_first_range(region.inputs.slots), body->args())) {
    argument.setName(input->getName());
    argument.addAttr(Attribute::get(context, nameTag, nameOf(*input)));
    Value *value = &argument;
    if (travelsAsOffset(input))
      value = builder.CreatePtrAdd(received[bases.lookup(input)], &argument);
    else if (input->getType()->isPointerTy())
      describePointer(*input, argument, parent.getDataLayout());
    if (bases.lookup(input) == input)
      argument.addAttr(Attribute::NoAlias);
    received[input] = value;
    if (auto *phi = dyn_cast<PHINode>(input); phi && phi->getParent() == region.header)
      initialValues[phi] = value;
    else
      map[input] = value;
  }
  copyRegion(region, *body, map, initialValues);
  describeLoopCopy(*region.header, *body, [&](Value &value) { return received.lookup(&value); });
  return {entry, body};
}

} // namespace hone::passes
