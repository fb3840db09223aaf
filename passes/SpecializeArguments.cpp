#include "passes/Annotate.h"
#include "passes/SourceNames.h"
#include "passes/Specialize.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// An argument with several values multiplies the code, so it must save more on its own.
constexpr double minimumGainOfSeveral = 0.15;
/// The most instructions that a function's variants may have in all.
constexpr size_t variantBudget = 8000;

using Tuple = SmallVector<Assumption, 4>;

bool canForwardArguments(const Function &function) {
  return !function.isVarArg() &&
         none_of(instructions(function), [](const Instruction &instruction) {
           auto *call = dyn_cast<IntrinsicInst>(&instruction);
           return call &&
                  is_contained({Intrinsic::returnaddress, Intrinsic::addressofreturnaddress},
                               call->getIntrinsicID());
         });
}

class ArgumentSpecializer {
public:
  ArgumentSpecializer(Function &function, const MDNode &samples, GuardBuilder &guards)
      : function(function), samples(samples), guards(guards) {}

  void run() {
    if (!canForwardArguments(function))
      return guards.remark(function.isVarArg() ? "it takes a variable number of arguments"
                                               : "it looks at its own return address");
    for (Argument &argument : function.args())
      consider(argument);
    // A table's entries steer once a known count or end has unrolled the loop that reads them.
    if (!chosen.empty() || tables.size() > 1)
      append_range(chosen, tables);
    const size_t limit =
        std::min<size_t>(maximumVariants, 1 + variantBudget / function.getInstructionCount());
    SmallVector<Tuple> tuples = findTuples();
    for (; tuples.size() > limit; tuples = findTuples())
      chosen.erase(min_element(chosen, [](const Candidate &left, const Candidate &right) {
        return std::pair(left.values.size() == 1, left.gain) <
               std::pair(right.values.size() == 1, right.gain);
      }));
    erase_if(tuples, [&](const Tuple &tuple) { return !isWorthwhile(tuple); });
    if (!tuples.empty())
      dispatch(tuples);
  }

private:
  struct Candidate {
    Argument *argument;
    SmallVector<Constant *, maximumVariants> values;
    double gain;
  };

  static Constant *valueIn(const MDOperand &sample, const Argument &argument) {
    auto *tuple = cast<MDNode>(sample);
    auto *value =
        argument.getArgNo() < tuple->getNumOperands()
            ? mdconst::dyn_extract_or_null<Constant>(tuple->getOperand(argument.getArgNo()))
            : nullptr;
    return value && value->getType() == argument.getType() && !isa<UndefValue>(value) ? value
                                                                                      : nullptr;
  }

  void consider(Argument &argument) {
    if (argument.use_empty() || argument.hasPointeeInMemoryValueAttr())
      return;
    const auto seen = map_to_vector<32>(
        samples.operands(), [&](const MDOperand &sample) { return valueIn(sample, argument); });
    const auto values = likelyValues(seen);
    if (values.empty())
      return guards.remark(explainVariety(argument, seen));
    double gain = 0;
    if (!guards.options.everything) {
      const FoldEstimate estimate = guards.estimate(function, {{&argument, values.front()}});
      gain = estimate.saving / std::max(estimate.cost, 1.0);
      if (!estimate.steers && values.size() == 1 &&
          isa<GlobalVariable>(values.front()->stripInBoundsOffsets()))
        return tables.push_back({&argument, values, gain});
      if (!estimate.steers)
        return guards.remark("`" + nameOf(argument) +
                             "` was steady, but knowing it would simplify nothing");
      if (values.size() > 1 && gain < minimumGainOfSeveral)
        return guards.remark("`" + nameOf(argument) + "` took several values and decides little");
    }
    chosen.push_back({&argument, values, gain});
  }

  /// The combinations of the chosen arguments' likely values that occurred.
  SmallVector<Tuple> findTuples() const {
    SmallVector<Tuple> tuples;
    for (const MDOperand &sample : samples.operands()) {
      Tuple tuple;
      for (const Candidate &candidate : chosen)
        if (Constant *value = valueIn(sample, *candidate.argument);
            is_contained(candidate.values, value))
          tuple.push_back({candidate.argument, value});
      auto isSame = [&](const Tuple &other) {
        return equal(tuple, other,
                     [](auto left, auto right) { return left.constant == right.constant; });
      };
      if (!tuple.empty() && tuple.size() == chosen.size() && none_of(tuples, isSame))
        tuples.push_back(std::move(tuple));
    }
    return tuples;
  }

  bool isWorthwhile(const Tuple &tuple) const {
    if (guards.options.everything)
      return true;
    const FoldEstimate estimate = guards.estimate(function, tuple);
    if (estimate.saving >= minimumGain * estimate.cost + double(tuple.size()))
      return true;
    guards.declineForSmallGain(tuple);
    return false;
  }

  Function *createVariant(const Tuple &tuple) {
    ValueToValueMapTy map;
    Function *variant = CloneFunction(&function, map);
    variant->setName(function.getName() + ".variant");
    variant->setLinkage(GlobalValue::InternalLinkage);
    // A copy inside the dispatcher would be simplified twice, and saves only a jump.
    variant->removeFnAttr(Attribute::AlwaysInline);
    variant->addFnAttr(Attribute::NoInline);
    for (auto [argument, constant] : tuple)
      variant->getArg(cast<Argument>(argument)->getArgNo())->replaceAllUsesWith(constant);
    for (const Note &note : findNotes(*variant))
      if (isa<Constant>(note.value()))
        note.call->eraseFromParent();

    for (Instruction &instruction : instructions(variant))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && call->getCalledFunction() == &function)
        if (all_of(tuple, [&](const Assumption &assumption) {
              return call->getArgOperand(cast<Argument>(assumption.value)->getArgNo()) ==
                     assumption.constant;
            }))
          call->setCalledFunction(variant);
    return variant;
  }

  /// Ends the builder's block by handing the call on, with no stack of its own where possible.
  void forward(IRBuilderBase &builder, Value *callee, bool frameOnly) {
    SmallVector<Value *> arguments(make_pointer_range(function.args()));
    CallInst *call = nullptr;
    if (frameOnly) {
      call = builder.CreateCall(FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), false),
                                callee, arguments.back());
    } else {
      call = builder.CreateCall(function.getFunctionType(), callee, arguments);
      call->setCallingConv(function.getCallingConv());
      call->setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
    }
    // The program may rely on its own tail calls, which now pass through here.
    if (none_of(function.args(), std::mem_fn(&Argument::hasByValAttr)))
      call->setTailCallKind(frameOnly ? CallInst::TCK_Tail : CallInst::TCK_MustTail);
    if (call->getType()->isVoidTy())
      builder.CreateRetVoid();
    else
      builder.CreateRet(call);
  }

  void dispatch(ArrayRef<Tuple> tuples) {
    const auto variants =
        map_to_vector(tuples, [&](const Tuple &tuple) { return createVariant(tuple); });
    // With a next version to fall back on, generic code is compiled only if it proves hot.
    Function *generic = guards.options.state ? nullptr : createVariant({});
    if (generic)
      generic->setName(function.getName() + ".generic");
    const auto linkage = function.getLinkage();
    function.deleteBody();
    function.setLinkage(linkage);

    LLVMContext &context = function.getContext();
    IRBuilder<> builder(BasicBlock::Create(context, "guard", &function));
    for (auto [tuple, variant] : zip(tuples, variants)) {
      BasicBlock *hit = BasicBlock::Create(context, "hit", &function);
      BasicBlock *miss = BasicBlock::Create(context, "miss", &function);
      builder.CreateCondBr(createCondition(builder, tuple), hit, miss,
                           variant == variants.back() ? guards.likely(context) : nullptr);
      builder.SetInsertPoint(hit);
      guards.recordVariant(builder, tuple);
      forward(builder, variant, /*frameOnly=*/false);
      builder.SetInsertPoint(miss);
    }
    guards.countMiss(builder);
    if (generic)
      return forward(builder, generic, /*frameOnly=*/false);
    LoadInst *next = builder.CreateLoad(builder.getPtrTy(), guards.stateWord(builder, NextVersion));
    next->setAtomic(AtomicOrdering::Unordered);
    forward(builder, next, function.hasFnAttribute(continuationTag));
    guards.options.log->guardsEntry = true;
  }

  Function &function;
  const MDNode &samples;
  GuardBuilder &guards;
  SmallVector<Candidate> chosen, tables;
};

/// A note keeps its value alive and its block in place, so one that leads nowhere has a price.
SmallVector<Note> findIdleNotes(Function &function, const GuardBuilder &guards) {
  constexpr size_t maximumGroups = 24;
  SmallVector<Note> notes = findNotes(function);
  sort(notes, [&](const Note &left, const Note &right) {
    return guards.frequency(*left.call->getParent()) > guards.frequency(*right.call->getParent());
  });
  // Loads of one field may steer only together, as the two ends of a loop do.
  SmallMapVector<Constant *, SmallVector<Note, 2>, 8> groups;
  for (const Note &note : notes)
    groups[isa<Constant>(note.value()) || note.constants().empty() ? nullptr
                                                                   : note.constants().front()]
        .push_back(note);

  SmallVector<Assumption> steering;
  SmallVector<Note> idle;
  size_t tried = 0;
  for (const auto &[constant, group] : groups) {
    const auto assumptions =
        map_to_vector(group, [&](const Note &note) { return Assumption{note.value(), constant}; });
    if (constant && tried++ < maximumGroups && guards.estimate(function, assumptions).steers)
      append_range(steering, assumptions);
    else
      append_range(idle, group);
  }
  if (steering.empty())
    return notes;
  const FoldEstimate estimate = guards.estimate(function, steering);
  if (estimate.saving >= minimumGain * estimate.cost)
    return idle;
  guards.declineForSmallGain(steering);
  return notes;
}

} // namespace

PreservedAnalyses SpecializeArgumentsPass::run(Module &module, ModuleAnalysisManager &analyses) {
  auto &functionAnalyses =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  GuardBuilder guards(options, functionAnalyses);
  SmallVector<Function *> sampled;
  SmallVector<Note> idle;
  for (Function &function : module) {
    if (!options.everything)
      append_range(idle, findIdleNotes(function, guards));
    if (function.getMetadata(samplesTag))
      sampled.push_back(&function);
  }
  for (const Note &note : idle) {
    Function &function = *note.call->getFunction();
    note.call->eraseFromParent();
    guards.invalidate(function);
  }
  for (Function *function : sampled) {
    const MDNode *samples = function->getMetadata(samplesTag);
    function->setMetadata(samplesTag, nullptr);
    ArgumentSpecializer(*function, *samples, guards).run();
    guards.invalidate(*function);
  }
  return PreservedAnalyses::none();
}

} // namespace hone::passes
