#include "passes/Guards.h"

#include "passes/SourceNames.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

void callHook(IRBuilderBase &builder, StringRef name, ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(
      builder.getVoidTy(), map_to_vector(arguments, [](Value *value) { return value->getType(); }),
      false);
  CallInst *call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
}

std::string describe(const Constant &constant) {
  if (auto *integer = dyn_cast<ConstantInt>(&constant))
    return toString(integer->getValue(), 10, /*Signed=*/integer->getBitWidth() > 1);
  if (auto *real = dyn_cast<ConstantFP>(&constant)) {
    SmallString<32> text;
    real->getValueAPF().toString(text);
    return text.str().str();
  }
  if (constant.isNullValue())
    return "null";
  const Value *object = constant.stripInBoundsOffsets();
  const std::string address = nameOf(*object);
  if (StringRef type = address; type.consume_front("&vtable for "))
    return type.str();
  return object == &constant ? address : "inside " + StringRef(address).ltrim('&').str();
}

bool isWide(const Constant &constant) {
  if (auto *integer = dyn_cast<ConstantInt>(&constant))
    return !isNarrow(integer->getSExtValue());
  return isa<ConstantFP>(constant) && !constant.isNullValue();
}

} // namespace

void substitute(const BlockSet &blocks, ArrayRef<Assumption> assumptions) {
  SmallMapVector<Value *, Constant *, 8> known;
  for (auto [value, constant] : assumptions)
    known[value] = constant;
  for (size_t index = 0; index < known.size(); ++index) {
    auto [value, constant] = known.begin()[index];
    for (Use &use : make_early_inc_range(value->uses())) {
      auto *user = cast<Instruction>(use.getUser());
      if (blocks.contains(user->getParent())) {
        use.set(constant);
      } else if (isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, FreezeInst,
                     IntrinsicInst>(user) &&
                 !user->mayReadOrWriteMemory()) {
        const auto operands = map_to_vector(user->operands(), [&](Value *operand) {
          return known.lookup(operand) ? known.lookup(operand) : dyn_cast<Constant>(operand);
        });
        if (!is_contained(operands, nullptr))
          if (Constant *folded = ConstantFoldInstOperands(user, operands, user->getDataLayout()))
            known.insert({user, folded});
      }
    }
  }
}

Value *createSameBits(IRBuilderBase &builder, Value *left, Value *right) {
  auto bitsOf = [&](Value *value) {
    // The program may never have looked at it, and a branch on poison is undefined.
    if (!isa<Constant>(value))
      value = builder.CreateFreeze(value);
    Type *type = value->getType();
    return type->isFloatingPointTy()
               ? builder.CreateBitCast(value, builder.getIntNTy(type->getPrimitiveSizeInBits()))
               : value;
  };
  return builder.CreateICmpEQ(bitsOf(left), bitsOf(right));
}

Value *createCondition(IRBuilderBase &builder, ArrayRef<Assumption> assumptions) {
  return builder.CreateAnd(map_to_vector(assumptions, [&](const Assumption &assumption) {
    return createSameBits(builder, assumption.value, assumption.constant);
  }));
}

bool isNarrow(int64_t value) { return value >= -65535 && value <= 65535; }

double GuardBuilder::frequency(const BasicBlock &block) const {
  auto &frequencies =
      analyses.getResult<BlockFrequencyAnalysis>(const_cast<Function &>(*block.getParent()));
  return double(frequencies.getBlockFreq(&block).getFrequency()) /
         double(frequencies.getEntryFreq().getFrequency());
}

FoldEstimate GuardBuilder::estimate(Function &function, ArrayRef<Assumption> assumptions) const {
  if (!estimator)
    estimator.emplace([this](const BasicBlock &block) { return frequency(block); });
  return estimator->estimate(function, assumptions);
}

void GuardBuilder::invalidate(Function &function) {
  estimator.reset();
  analyses.invalidate(function, PreservedAnalyses::none());
}

void GuardBuilder::recordVariant(IRBuilderBase &builder, ArrayRef<Assumption> assumptions) {
  SpecializationLog *log = options.log;
  if (!log)
    return;
  log->usesValues = true;
  count(builder, FirstHits + log->variants.size());
  SpecializationLog::Variant &variant = log->variants.emplace_back();
  for (auto [value, constant] : assumptions) {
    variant.emplace_back(nameFor(*value), describe(*constant));
    log->usesWideValue |= isWide(*constant);
  }
}

void GuardBuilder::countMiss(IRBuilderBase &builder) const { count(builder, Misses); }

void GuardBuilder::reportMiss(Instruction &position, double cost) const {
  if (options.log)
    options.log->usesValues = true;
  IRBuilder<> builder(&position);
  countMiss(builder);
  if (!options.watchMisses)
    return;
  LoadInst *patience = builder.CreateLoad(builder.getInt64Ty(), stateWord(builder, Patience));
  patience->setAtomic(AtomicOrdering::Unordered);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateICmpSGT(patience, builder.getInt64(0)), &position, /*Unreachable=*/false,
      MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
  callHook(builder, missHook, {options.state, builder.getInt64(std::clamp(cost, 10.0, 1e9))});
}

void GuardBuilder::keepSmall(const BlockSet &generic) {
  Function &function = *generic.front()->getParent();
  invalidate(function);
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (generic.contains(loop->getHeader()))
      addStringMetadataToLoop(loop, "llvm.loop.unroll.disable", 1);
}

MDNode *GuardBuilder::likely(LLVMContext &context) {
  return MDBuilder(context).createBranchWeights(500, 1);
}

void GuardBuilder::remark(const Twine &text) const {
  if (options.log && !text.str().empty() && !is_contained(options.log->remarks, text.str()))
    options.log->remarks.push_back(text.str());
}

void GuardBuilder::declineForSmallGain(ArrayRef<Assumption> assumptions) const {
  for (const Assumption &assumption : assumptions)
    remark("a constant `" + nameFor(*assumption.value) + "` would save too little");
}

std::string GuardBuilder::nameFor(const Value &value) const {
  const auto named = names.find(&value);
  return named == names.end() ? nameOf(value) : named->second;
}

Value *GuardBuilder::stateWord(IRBuilderBase &builder, unsigned word) const {
  return builder.CreateConstGEP1_64(builder.getInt64Ty(), options.state, word);
}

bool GuardBuilder::hasRoom(size_t guards) const {
  return !options.log || options.log->variants.size() + guards <= maximumGuards;
}

void GuardBuilder::count(IRBuilderBase &builder, unsigned word) const {
  if (options.countGuards)
    callHook(builder, countHook, stateWord(builder, word));
}

} // namespace hone::passes
