#include "passes/Annotate.h"

#include "passes/SettingsArrays.h"
#include "passes/SourceNames.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr StringLiteral notePrefix = "hone.likely.";

void addBranchWeights(const ProbePlan &plan, ArrayRef<uint64_t> counters) {
  for (Instruction *branch : plan.branches) {
    SmallVector<uint64_t, 2> counts(counters.take_front(branch->getNumSuccessors()));
    counters = counters.drop_front(counts.size());
    if (all_of(counts, [](uint64_t count) { return count == 0; }))
      continue;
    if (isa<BranchInst>(branch))
      std::swap(counts[0], counts[1]);
    // A short profile doesn't show that an edge is never taken. A loop that hasn't ended will.
    for (uint64_t &count : counts)
      count = 8 * count + 1;
    setFittedBranchWeights(*branch, counts, /*IsExpected=*/false);
  }
}

void noteSamples(Value &value, BasicBlock::iterator position, ArrayRef<Sample> samples,
                 size_t column, DescribeBits describe, bool explain = false) {
  SmallVector<Constant *, 32> seen;
  for (const Sample &sample : samples)
    if (sample[column] != unobserved)
      seen.push_back(describe(*value.getType(), sample[column]));
  const auto likely = likelyValues(seen);
  if (!likely.empty())
    addNote(value, position, likely);
  else if (explain)
    remarkOn(*position->getFunction(), explainVariety(value, seen));
}

} // namespace

void addNote(Value &value, BasicBlock::iterator position, ArrayRef<Constant *> likely) {
  std::string name = notePrefix.str();
  raw_string_ostream(name) << *value.getType();
  IRBuilder<> builder(position->getParent(), position);
  auto *note = cast<Function>(
      position->getModule()
          ->getOrInsertFunction(name, FunctionType::get(builder.getVoidTy(), value.getType(), true))
          .getCallee());
  // Like `llvm.sideeffect`, it stays where it is and lets loads and stores pass.
  note->setOnlyAccessesInaccessibleMemory();
  for (auto kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync,
                    Attribute::NoFree, Attribute::NoCallback, Attribute::NoMerge})
    note->addFnAttr(kind);
  if (value.getType()->isPointerTy())
    note->addParamAttr(0, Attribute::getWithCaptureInfo(value.getContext(), CaptureInfo::none()));

  SmallVector<Value *> arguments{&value};
  append_range(arguments, likely);
  CallInst *call = builder.CreateCall(note, arguments);
  call->addFnAttr(Attribute::get(value.getContext(), "call-inline-cost", "0"));
  call->addFnAttr(Attribute::get(value.getContext(), nameTag, nameOf(value)));
}

std::string explainVariety(const Value &value, ArrayRef<Constant *> seen) {
  // The samples are few, so a larger count would say more of them than of the program.
  constexpr size_t many = 8;
  const SmallPtrSet<Constant *, 32> distinct(from_range, seen);
  if (distinct.size() < 2 || distinct.contains(nullptr))
    return {};
  return "`" + nameOf(value) + "` took " + (distinct.size() > many ? "over " : "") +
         std::to_string(std::min<size_t>(distinct.size(), many)) + " values";
}

void remarkOn(const Function &function, StringRef text) {
  if (!text.empty())
    function.getContext().diagnose(OptimizationRemark("hone-specialize", "Declined", &function)
                                   << text);
}

SmallVector<Constant *, maximumVariants> likelyValues(ArrayRef<Constant *> seen) {
  SmallMapVector<Constant *, size_t, 8> counts;
  for (Constant *value : seen)
    ++counts[value && !isa<UndefValue>(value) ? value : nullptr];
  auto ranked = counts.takeVector();
  sort(ranked, [](auto left, auto right) { return left.second > right.second; });
  if (!ranked.empty() && ranked.front().first && ranked.front().second * 10 >= seen.size() * 9)
    return {ranked.front().first};
  // A few values count as settings only if they account for everything, again and again.
  if (ranked.size() > maximumVariants || seen.size() < 3 * ranked.size() ||
      is_contained(make_first_range(ranked), nullptr))
    return {};
  return to_vector<maximumVariants>(make_first_range(ranked));
}

void annotate(const ProbePlan &plan, const FunctionProfile &profile, DescribeBits describe,
              bool noteArguments) {
  addBranchWeights(plan, profile.counters);
  auto isHot = [&](const Instruction &probe) {
    return plan.loops.empty() || plan.loopInfo.getLoopFor(probe.getParent());
  };
  for (auto [column, probe] : enumerate(plan.probes))
    noteSamples(*probe, std::next(probe->getIterator()), profile.probeSamples, column, describe,
                /*explain=*/!noteArguments && isHot(*probe));
  if (noteArguments)
    for (auto [column, argument] : enumerate(plan.arguments))
      noteSamples(*argument, plan.function.front().getFirstNonPHIOrDbgOrAlloca(),
                  profile.inputSamples.front(), column, describe);
}

void attachSamples(Function &function, ArrayRef<Argument *> arguments, ArrayRef<Sample> samples,
                   DescribeBits describe) {
  SmallVector<Metadata *> tuples;
  for (const Sample &sample : samples) {
    SmallVector<Metadata *> tuple;
    for (const Argument &argument : function.args())
      tuple.push_back(ConstantAsMetadata::get(PoisonValue::get(argument.getType())));
    for (auto [argument, bits] : zip(arguments, sample))
      if (Constant *value =
              !argument || bits == unobserved ? nullptr : describe(*argument->getType(), bits))
        tuple[argument->getArgNo()] = ConstantAsMetadata::get(value);
    tuples.push_back(MDNode::get(function.getContext(), tuple));
  }
  function.setMetadata(samplesTag, MDNode::get(function.getContext(), tuples));
  for (auto [column, argument] : enumerate(arguments))
    if (argument && argument->getType()->isPointerTy() && !samples.empty() &&
        samples[0][column] != unobserved &&
        all_equal(map_range(samples, [&](const Sample &sample) { return sample[column]; })))
      setLikelyAddress(*argument, samples[0][column]);
  // A likely callee has to be known early, for its body to be imported.
  for (auto [column, argument] : enumerate(arguments))
    if (argument && isCalled(*argument))
      noteSamples(*argument, function.front().getFirstNonPHIOrDbgOrAlloca(), samples, column,
                  describe);
}

SmallVector<Constant *, maximumVariants> Note::constants() const {
  SmallVector<Constant *, maximumVariants> constants;
  for (Value *argument : drop_begin(call->args()))
    if (auto *constant = dyn_cast<Constant>(argument); constant && !isa<UndefValue>(constant))
      constants.push_back(constant);
  return constants;
}

std::string Note::name() const {
  const Attribute given = call->getFnAttr(nameTag);
  return given.isValid() ? given.getValueAsString().str() : nameOf(*value());
}

SmallVector<Note> findNotes(Function &function) {
  SmallVector<Note> notes;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (Function *callee = call->getCalledFunction())
        if (callee->getName().starts_with(notePrefix))
          notes.push_back({call});
  return notes;
}

void promoteLikelyCalls(Function &function) {
  for (const Note &note : findNotes(function)) {
    SmallVector<CallBase *> calls;
    for (Use &use : note.value()->uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
        if (call->getFunction() == &function && !call->hasFnAttr(fallbackTag))
          calls.push_back(call);
    if (calls.empty())
      continue;
    const auto callees = note.constants();
    for (CallBase *call : calls) {
      bool promoted = false;
      for (auto [index, constant] : enumerate(callees)) {
        auto *callee = dyn_cast<Function>(constant);
        if (!callee || callee->getFunctionType() != call->getFunctionType() ||
            callee->getCallingConv() != call->getCallingConv() || !isLegalToPromote(*call, callee))
          continue;
        promoteCallWithIfThenElse(*call, callee,
                                  index + 1 == callees.size()
                                      ? MDBuilder(function.getContext()).createLikelyBranchWeights()
                                      : nullptr);
        promoted = true;
      }
      if (promoted)
        call->addFnAttr(Attribute::get(function.getContext(), fallbackTag));
    }
    note.call->eraseFromParent();
  }
}

} // namespace hone::passes
