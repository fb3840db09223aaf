#include "passes/InlineByFrequency.h"

#include "passes/Annotate.h"

#include "llvm/ADT/PriorityQueue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// The largest callee that is imported, and the largest that is inlined at once, by frequency.
struct Allowance {
  double frequency;
  unsigned imported;
  unsigned inlined;
};
constexpr Allowance hot{0.1, 600, smallCalleeSize}, warm{0.005, 120, 25}, cold{0, 12, 12};
/// Without a profile, frequencies are guesses.
constexpr Allowance guessed{warm.frequency, 150, 25};
/// LLVM's own threshold at -O3 is 250, at about 5 an instruction.
constexpr StringLiteral hotInlineThreshold = "2000";
/// The instructions that one compile may add, beyond as many as its root has.
constexpr int64_t growthBudget = 4000;
/// LLVM's limit for a recursive caller. Stubs hide recursion, so any caller may be one.
constexpr uint64_t largestInlinedFrame = 1024;
/// Holds the bits of how often a call is made for each call of its function. Unlike metadata, an
/// attribute survives when inlining turns the call into an `invoke`.
constexpr StringLiteral frequencyTag = "hone-frequency";

uint64_t stackSize(const Function &function) {
  uint64_t size = 0;
  for (const Instruction &instruction : instructions(function))
    if (auto *slot = dyn_cast<AllocaInst>(&instruction))
      size += slot->isStaticAlloca()
                  ? slot->getAllocationSize(function.getDataLayout())->getKnownMinValue()
                  : UINT32_MAX;
  return size;
}

bool canInlineAtOnce(CallBase &call, Function &callee) {
  const Function &caller = *call.getCaller();
  auto isSame = [&](StringRef key) {
    return caller.getFnAttribute(key) == callee.getFnAttribute(key);
  };
  return isSame("target-cpu") && isSame("target-features") && isSame("no-builtins") &&
         caller.nullPointerIsDefined() == callee.nullPointerIsDefined() &&
         call.getCallingConv() == callee.getCallingConv() && !callee.isVarArg() &&
         AttributeFuncs::areInlineCompatible(caller, callee) &&
         isInlineViable(callee).isSuccess() && stackSize(callee) <= largestInlinedFrame;
}

class Inliner {
public:
  Inliner(bool hasProfile, ImportCallee import) : hasProfile(hasProfile), import(import) {}

  void run(Function &root, const BasicBlock &unit, std::vector<std::string> &names) {
    budget = growthBudget + root.getInstructionCount();
    root.addFnAttr("inline-max-stacksize", std::to_string(largestInlinedFrame));
    tagFrequencies(root, unit);
    enqueueCalls(root, 1);
    while (!calls.empty() && budget > 0) {
      const Call next = calls.top();
      calls.pop();
      if (auto *call = dyn_cast_if_present<CallBase>(next.instruction))
        visit(*call, next);
    }
    for (Function *callee : imported)
      names.push_back(callee->getName().str());
    // LLVM would simplify even those that no call is left to.
    for (Function *callee : imported)
      if (!expanded.contains(callee))
        callee->deleteBody();
  }

private:
  struct Call {
    double frequency;
    WeakTrackingVH instruction;
    /// The index in `history` of the inlining that brought it here, or -1.
    int origin;
    bool operator<(const Call &other) const { return frequency < other.frequency; }
  };

  static void tagFrequencies(Function &function, const BasicBlock &unit) {
    promoteLikelyCalls(function);
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    const BranchProbabilityInfo probabilities(function, loops);
    const BlockFrequencyInfo frequencies(function, probabilities, loops);
    LLVMContext &context = function.getContext();
    for (Instruction &instruction : instructions(function))
      if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction)) {
        const double frequency =
            double(frequencies.getBlockFreq(instruction.getParent()).getFrequency()) /
            double(frequencies.getBlockFreq(&unit).getFrequency());
        cast<CallBase>(instruction)
            .addFnAttr(Attribute::get(context, frequencyTag,
                                      std::to_string(bit_cast<uint32_t>(float(frequency)))));
      }
  }

  void enqueue(CallBase &call, double callerFrequency, int origin) {
    if (uint32_t bits = 0; to_integer(call.getFnAttr(frequencyTag).getValueAsString(), bits))
      calls.push({callerFrequency * bit_cast<float>(bits), &call, origin});
    call.removeFnAttr(frequencyTag);
  }

  void enqueueCalls(Function &caller, double frequency) {
    for (Instruction &instruction : instructions(caller))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        enqueue(*call, frequency, -1);
  }

  const Allowance &allowanceFor(double frequency) const {
    if (frequency < warm.frequency)
      return cold;
    return !hasProfile ? guessed : frequency < hot.frequency ? warm : hot;
  }

  bool isRecursive(const CallBase &call, int origin) const {
    for (; origin >= 0; origin = history[origin].second)
      if (history[origin].first == call.getCalledFunction())
        return true;
    return call.getCaller() == call.getCalledFunction();
  }

  void visit(CallBase &call, const Call &site) {
    Function *callee = call.getCalledFunction();
    if (!callee || call.isNoInline() || isRecursive(call, site.origin))
      return;
    const Allowance &allowance = allowanceFor(site.frequency);
    if (callee->isDeclaration()) {
      unsigned &tried = largestTried[callee->getName()];
      if (tried >= allowance.imported)
        return;
      tried = allowance.imported;
      callee = import(*callee, allowance.imported);
      if (!callee)
        return;
      tagFrequencies(*callee, callee->front());
      imported.insert(callee);
    }
    if (!imported.contains(callee) || call.getCalledFunction() != callee)
      return;

    const unsigned size = callee->getInstructionCount();
    if (size <= allowance.inlined && !expanded.contains(callee) && canInlineAtOnce(call, *callee)) {
      InlineFunctionInfo information;
      if (!InlineFunction(call, information, /*MergeAttributes=*/true).isSuccess())
        return;
      budget -= size - 1;
      history.emplace_back(callee, site.origin);
      for (CallBase *inlined : information.InlinedCallSites)
        enqueue(*inlined, site.frequency, history.size() - 1);
    } else if (size <= allowance.imported) {
      if (&allowance == &hot)
        call.addFnAttr(
            Attribute::get(call.getContext(), "function-inline-threshold", hotInlineThreshold));
      budget -= size;
      if (expanded.insert(callee).second)
        enqueueCalls(*callee, site.frequency);
    }
  }

  const bool hasProfile;
  const ImportCallee import;
  int64_t budget = 0;
  PriorityQueue<Call> calls;
  SmallVector<std::pair<const Function *, int>> history;
  StringMap<unsigned> largestTried;
  SmallSetVector<Function *, 32> imported;
  /// Those that are left to LLVM, and have had their own calls looked at.
  SmallPtrSet<const Function *, 32> expanded;
};

} // namespace

void inlineByFrequency(Function &root, const BasicBlock &unit, bool hasProfile, ImportCallee import,
                       std::vector<std::string> &imported) {
  Inliner(hasProfile, import).run(root, unit, imported);
}

} // namespace hone::passes
