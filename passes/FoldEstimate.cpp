// An estimate compares two scenarios of a function, without and with the assumptions. What folds
// in both, such as a loop with a literal bound, is no saving. Nor is a block that the assumptions
// make dead: for those values, generic code wouldn't run it either.
#include "passes/FoldEstimate.h"

#include "passes/FoldCosts.h"
#include "passes/FoldScenario.h"

#include <map>

using namespace llvm;

namespace hone::passes {
namespace {

/// How many calls deep constants are followed.
constexpr unsigned maxDepth = 5;
/// How many instructions of callees one estimate may solve.
constexpr int64_t calleeBudget = 20000;
/// How deep a chain of callees adds to the cost.
constexpr unsigned maxCostDepth = 32;
/// How often a function is solved again because its callees turned out to return constants.
constexpr unsigned maxRounds = 2;
/// The share of a loop's cost that is left when it vectorizes, erring on the high side.
constexpr double vectorizedShare = 0.5;

/// What going from one scenario to another gains, per call.
struct Gain {
  double cycles = 0;
  bool steers = false;
  /// The result, if it has become a constant.
  Constant *result = nullptr;
};

/// What all estimates for a function share.
struct Structure {
  explicit Structure(Function &function)
      : dominators(function), loops(dominators), generic(function, {}, dominators, loops),
        size(function.getInstructionCount()) {}

  DominatorTree dominators;
  LoopInfo loops;
  FoldScenario generic;
  unsigned size;
};

/// For each parameter, its constant or null.
using Constants = SmallVector<Constant *, 6>;

Constants constantsPassed(CallBase &call, Function &callee, const FoldScenario &scenario) {
  Constants constants;
  for (const Argument &parameter : callee.args())
    constants.push_back(
        parameter.hasPassPointeeByValueCopyAttr()
            ? nullptr
            : scenario.values().constantOf(call.getArgOperand(parameter.getArgNo())));
  return constants;
}

SmallVector<Assumption> assume(Function &function, const Constants &constants) {
  SmallVector<Assumption> assumptions;
  for (auto [parameter, constant] : zip(function.args(), constants))
    if (constant)
      assumptions.push_back({&parameter, constant});
  return assumptions;
}

/// The cycles that `instruction` takes per call of its function, if it runs `frequency` times.
double weigh(Instruction &instruction, double frequency, const FoldScenario &scenario) {
  Value *simplified = scenario.values().simplified(&instruction);
  // Generic code too would compute an invariant just once, so no more than that is saved.
  if (isa<Constant>(simplified))
    return std::max(frequency - 1, 0.0) * cyclesOf(instruction);
  if (simplified != &instruction || scenario.isFixed(&instruction))
    return 0;
  return frequency * cyclesOf(instruction, &scenario);
}

} // namespace

class FoldEstimator::Implementation {
public:
  explicit Implementation(std::function<double(const BasicBlock &)> frequencyOf)
      : frequencyOf(std::move(frequencyOf)) {}

  FoldEstimate estimate(Function &function, ArrayRef<Assumption> assumptions) {
    if (function.empty())
      return {};
    budget = calleeBudget;
    calleeGains.clear();
    const double cost = costOf(function);
    const Gain gain = compare(function, {}, assumptions);
    return {cost, std::min(gain.cycles, cost), gain.steers};
  }

private:
  /// A recursive call counts only as a call, here and in `gainInCallee`.
  double costOf(Function &function, unsigned depth = 0) {
    if (auto [known, isNew] = costs.try_emplace(&function, 0); !isNew)
      return known->second;
    double total = 0;
    for (BasicBlock &block : function) {
      const double frequency = frequencyOf(block);
      if (frequency == 0)
        continue;
      for (Instruction &instruction : block) {
        total += frequency * cyclesOf(instruction);
        auto *call = dyn_cast<CallBase>(&instruction);
        Function *callee = call ? call->getCalledFunction() : nullptr;
        if (callee && !callee->empty() && !isMarker(*call) && depth < maxCostDepth)
          total += frequency * costOf(*callee, depth + 1);
      }
    }
    return costs[&function] = total;
  }

  const Structure &structureOf(Function &function) {
    std::unique_ptr<Structure> &structure = structures[&function];
    if (!structure)
      structure = std::make_unique<Structure>(function);
    return *structure;
  }

  /// What `assumed` gains over `given`, which it includes.
  Gain compare(Function &function, ArrayRef<Assumption> given, ArrayRef<Assumption> assumed) {
    const Structure &structure = structureOf(function);
    std::optional<FoldScenario> withGiven;
    if (!given.empty())
      withGiven.emplace(function, given, structure.dominators, structure.loops);
    const FoldScenario &before = withGiven ? *withGiven : structure.generic;

    active.push_back(&function);
    SmallVector<Assumption> assumptions(assumed);
    Gain gain;
    for (unsigned round = 0; round <= maxRounds; ++round) {
      const FoldScenario after(function, assumptions, structure.dominators, structure.loops);
      const size_t known = assumptions.size();
      gain = addUpGains(function, before, after, assumptions);
      if (assumptions.size() == known)
        break;
    }
    active.pop_back();
    return gain;
  }

  /// Also adds to `assumptions` the calls that turn out to return constants.
  Gain addUpGains(Function &function, const FoldScenario &before, const FoldScenario &after,
                  SmallVectorImpl<Assumption> &assumptions) {
    Gain gain;
    if (Constant *result = after.values().returnedConstant(function);
        result != before.values().returnedConstant(function))
      gain.result = result;

    SmallPtrSet<const BasicBlock *, 16> vectorized;
    for (const Loop *loop : structureOf(function).loops.getLoopsInPreorder()) {
      gain.steers |= after.hasKnownTripCount(*loop) && !before.hasKnownTripCount(*loop);
      if (after.opensToVectorizing(*loop) && !before.opensToVectorizing(*loop))
        vectorized.insert_range(loop->blocks());
    }

    for (BasicBlock &block : function) {
      if (!after.values().isLive(block))
        continue;
      const double frequency = frequencyOf(block);
      const double share = vectorized.contains(&block) ? vectorizedShare : 1;
      for (Instruction &instruction : block) {
        if (share == 1 && !differs(instruction, before, after))
          continue;
        // An assumed instruction still runs, for its guard to test.
        if (!is_contained(map_range(assumptions, std::mem_fn(&Assumption::value)), &instruction))
          gain.cycles += std::max(0.0, weigh(instruction, frequency, before) -
                                           share * weigh(instruction, frequency, after));
        gain.steers = gain.steers || countSteeringConstants(instruction, after) >
                                         countSteeringConstants(instruction, before);
        if (auto *call = dyn_cast<CallBase>(&instruction)) {
          const Gain inCallee = gainInCallee(*call, before, after);
          gain.cycles += frequency * inCallee.cycles;
          gain.steers |= inCallee.steers;
          if (inCallee.result && !after.values().constantOf(call))
            assumptions.push_back({call, inCallee.result});
        }
      }
    }
    return gain;
  }

  static bool differs(Instruction &instruction, const FoldScenario &before,
                      const FoldScenario &after) {
    auto changes = [&](Value *value) {
      return isa<Instruction, Argument>(value) &&
             (before.values().simplified(value) != after.values().simplified(value) ||
              before.isFixed(value) != after.isFixed(value));
    };
    return changes(&instruction) || any_of(instruction.operand_values(), changes);
  }

  Gain gainInCallee(CallBase &call, const FoldScenario &before, const FoldScenario &after) {
    Function *callee = after.values().calleeOf(call);
    if (!callee || callee->empty() || isMarker(call) || is_contained(active, callee))
      return {};
    // Constants can reach a callee only if it is known.
    const Constants given = before.values().calleeOf(call) ? constantsPassed(call, *callee, before)
                                                           : Constants(callee->arg_size());
    const Constants assumed = constantsPassed(call, *callee, after);
    if (given == assumed)
      return {};

    auto key = std::tuple(callee, given, assumed);
    if (auto known = calleeGains.find(key); known != calleeGains.end())
      return known->second;
    if (active.size() > maxDepth || budget <= 0)
      return {};
    budget -= structureOf(*callee).size;
    const Gain gain = compare(*callee, assume(*callee, given), assume(*callee, assumed));
    return calleeGains[std::move(key)] = gain;
  }

  std::function<double(const BasicBlock &)> frequencyOf;
  DenseMap<Function *, double> costs;
  DenseMap<Function *, std::unique_ptr<Structure>> structures;

  // The state of the estimate under way.
  SmallVector<Function *, maxDepth + 1> active;
  std::map<std::tuple<Function *, Constants, Constants>, Gain> calleeGains;
  int64_t budget = 0;
};

FoldEstimator::FoldEstimator(std::function<double(const BasicBlock &)> frequency)
    : implementation(std::make_unique<Implementation>(std::move(frequency))) {}

FoldEstimator::~FoldEstimator() = default;

FoldEstimate FoldEstimator::estimate(Function &function, ArrayRef<Assumption> assumptions) {
  return implementation->estimate(function, assumptions);
}

} // namespace hone::passes
