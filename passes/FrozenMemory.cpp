#include "passes/FrozenMemory.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace hone::passes {
namespace {

/// LLVM expands no call that reads more than this.
constexpr size_t largestCopy = 256;

/// How many of `bytes`, which `argument` points to, a call reads at most. Zero if that is unknown,
/// or if the call does anything else with the pointer.
size_t extentRead(const CallInst &call, const Use &argument, ArrayRef<uint8_t> bytes,
                  const TargetLibraryInfo &library) {
  auto length = [&]() -> size_t {
    auto *constant = dyn_cast<ConstantInt>(call.getArgOperand(2));
    return constant ? constant->getZExtValue() : 0;
  };
  if (auto *copy = dyn_cast<MemTransferInst>(&call))
    return &argument == &copy->getRawSourceUse() && !copy->isVolatile() ? length() : 0;
  LibFunc function = NotLibFunc;
  library.getLibFunc(call, function);
  if (function == LibFunc_memcmp || function == LibFunc_bcmp)
    return length();
  if (function == LibFunc_strlen || function == LibFunc_strcmp || function == LibFunc_strncmp)
    return find(bytes, 0) - bytes.begin() + 1;
  return 0;
}

bool copyArguments(CallInst &call, const FrozenMemory &memory, const TargetLibraryInfo &library) {
  bool changed = false;
  for (Use &argument : call.args()) {
    const ArrayRef<uint8_t> bytes = memory.bytesAt(*argument, call.getDataLayout());
    const size_t size = bytes.empty() ? 0 : extentRead(call, argument, bytes, library);
    if (!size || size > std::min(bytes.size(), largestCopy))
      continue;
    Constant *contents = ConstantDataArray::get(call.getContext(), bytes.take_front(size));
    auto *copy = new GlobalVariable(*call.getModule(), contents->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, contents, "hone.frozen");
    copy->setAlignment(call.getParamAlign(argument.getOperandNo()));
    argument.set(copy);
    changed = true;
  }
  return changed;
}

} // namespace

uint64_t FrozenMemory::addressOf(const Value &pointer, const DataLayout &dataLayout) const {
  if (!isa<Constant>(pointer) || pointer.getType() != PointerType::get(pointer.getContext(), 0))
    return 0;
  APInt offset(dataLayout.getIndexSizeInBits(0), 0);
  const Value *base = pointer.stripAndAccumulateConstantOffsets(dataLayout, offset, true);
  uint64_t start = 0;
  if (auto *variable = dyn_cast<GlobalVariable>(base))
    start = locate(*variable);
  else if (auto *cast = dyn_cast<ConstantExpr>(base);
           cast && cast->getOpcode() == Instruction::IntToPtr)
    match(cast->getOperand(0), m_ConstantInt(start));
  return start ? start + offset.getSExtValue() : 0;
}

ArrayRef<uint8_t> FrozenMemory::bytesAt(const Value &pointer, const DataLayout &dataLayout) const {
  const uint64_t address = addressOf(pointer, dataLayout);
  return address ? read(address) : ArrayRef<uint8_t>();
}

Constant *FrozenMemory::foldLoad(const Instruction &instruction) const {
  auto *load = dyn_cast<LoadInst>(&instruction);
  if (!load || !load->isUnordered())
    return nullptr;
  const DataLayout &dataLayout = load->getDataLayout();
  const ArrayRef<uint8_t> bytes = bytesAt(*load->getPointerOperand(), dataLayout);
  const TypeSize size = dataLayout.getTypeStoreSize(load->getType());
  if (bytes.empty() || size.isScalable() || size > bytes.size())
    return nullptr;
  return ConstantFoldLoadFromConst(
      ConstantDataArray::get(load->getContext(), bytes.take_front(size)), load->getType(),
      dataLayout);
}

bool FrozenMemory::fold(Function &function, const TargetLibraryInfo &library) const {
  bool changed = false;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (Instruction &instruction : make_early_inc_range(*block)) {
      if (auto *call = dyn_cast<CallInst>(&instruction)) {
        changed |= copyArguments(*call, *this, library);
        continue;
      }
      // The IR's own constants go first, since their pointers have names.
      Constant *value = ConstantFoldInstruction(&instruction, function.getDataLayout());
      if (!value)
        value = foldLoad(instruction);
      if (value) {
        instruction.replaceAllUsesWith(value);
        instruction.eraseFromParent();
        changed = true;
      }
    }
  return changed;
}

} // namespace hone::passes
