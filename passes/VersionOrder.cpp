#include "passes/VersionOrder.h"

#include "passes/AArch64Model.h"
#include "passes/X86Model.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace hone::passes {
namespace {

using Condition = VersionOrder::Condition;
using Version = VersionOrder::Version;

bool implies(const Condition &known, const Condition &wanted) {
  return std::ranges::includes(known, wanted);
}

bool contradicts(const Condition &known, const Condition &wanted) {
  return any_of(wanted, [&](const auto &bit) {
    auto found = known.find(bit.first);
    return found != known.end() && found->second != bit.second;
  });
}

/// A CPU that has just `features`. It has no variables on a target that hone doesn't know.
CpuModel modelOf(const Triple &target, ArrayRef<std::string> features) {
  if (target.isX86())
    return x86::deriveModel("", features);
  return target.isAArch64() && target.isLittleEndian() ? aarch64::deriveModel(features)
                                                       : CpuModel();
}

/// Code runs only where the features that it was compiled for are present.
void addTargetFeatures(const Function &function, Condition &known) {
  std::vector<std::string> features;
  for (StringRef feature :
       split(function.getFnAttribute("target-features").getValueAsString(), ','))
    if (feature.consume_front("+"))
      features.emplace_back(feature);
  for (const auto &[name, bytes] :
       modelOf(function.getParent()->getTargetTriple(), features).variables)
    for (uint64_t bit = 0; bit < bytes.size() * 8; ++bit)
      if (bytes[bit / 8] >> bit % 8 & 1)
        known.try_emplace({name, bit}, true);
}

/// Reads a conjunction of `word == value` and `(word & mask) == value`.
bool readCondition(Value *test, const CpuModel &model, Condition &condition) {
  using namespace PatternMatch;
  if (match(test, m_One()))
    return true;
  if (Value *left = nullptr, *right = nullptr; match(test, m_And(m_Value(left), m_Value(right))))
    return readCondition(left, model, condition) && readCondition(right, model, condition);

  Value *address = nullptr;
  const APInt *mask = nullptr;
  const APInt *value = nullptr;
  auto word = m_Load(m_Value(address));
  if (!match(test, m_SpecificICmp(ICmpInst::ICMP_EQ, m_CombineOr(word, m_And(word, m_APInt(mask))),
                                  m_APInt(value))) ||
      (mask && !value->isSubsetOf(*mask)))
    return false;

  int64_t offset = 0;
  const auto *global = dyn_cast<GlobalVariable>(
      GetPointerBaseWithConstantOffset(address, offset, cast<Instruction>(test)->getDataLayout()));
  if (!global || !global->isDeclaration() ||
      none_of(model.variables,
              [&](const CpuVariable &known) { return global->getName() == known.name; }))
    return false;
  Condition bits;
  for (unsigned bit = 0; bit < value->getBitWidth(); ++bit)
    if (!mask || (*mask)[bit])
      bits[{global->getName().str(), offset * 8 + bit}] = (*value)[bit];
  if (contradicts(condition, bits))
    return false;
  condition.merge(bits);
  return true;
}

Function *versionReturnedBy(const BasicBlock &block) {
  const auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
  return exit ? dyn_cast_or_null<Function>(exit->getReturnValue()) : nullptr;
}

/// Reads a chain of `if (condition) return version;`. Any other resolver has no versions.
std::vector<Version> readVersions(Function &resolver, const CpuModel &model) {
  for (BasicBlock &block : resolver) {
    for (Instruction &instruction : block) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (instruction.mayHaveSideEffects() &&
          !(call && is_contained(model.initializers, call->getCalledOperand()->getName())))
        return {};
    }
  }

  std::vector<Version> versions;
  BasicBlock *block = &resolver.getEntryBlock();
  while (!versionReturnedBy(*block)) {
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || !branch->isConditional() || versions.size() == resolver.size())
      return {};
    Version version{versionReturnedBy(*branch->getSuccessor(0)), {}};
    if (!version.function || !readCondition(branch->getCondition(), model, version.condition))
      return {};
    versions.push_back(std::move(version));
    block = branch->getSuccessor(1);
  }
  versions.push_back({versionReturnedBy(*block), {}});
  return versions;
}

/// Other files can't name a version with a suffix, but `target("default")` keeps the plain name.
bool hasNoOtherWayIn(const Function &version) {
  return version.hasOneUse() && (version.hasLocalLinkage() || version.getName().contains('.'));
}

} // namespace

VersionOrder::VersionOrder(Module &module) {
  const CpuModel model = modelOf(module.getTargetTriple(), {});
  for (GlobalIFunc &ifunc : module.ifuncs()) {
    Function *resolver = ifunc.getResolverFunction();
    if (resolver->empty() || resolver->isInterposable())
      continue;
    for (const Version &version : versionsByResolver[resolver] = readVersions(*resolver, model))
      if (hasNoOtherWayIn(*version.function))
        chosenBy[version.function] = resolver;
  }
}

Function *VersionOrder::onlyChoice(Function &resolver, Function &caller) const {
  // A version that was chosen passed its own test, and failed each of those before it.
  Condition known;
  ArrayRef<Version> passedOver;
  if (Function *chooser = chosenBy.lookup(&caller)) {
    const ArrayRef<Version> siblings = versionsByResolver.at(chooser);
    passedOver =
        siblings.take_until([&](const Version &sibling) { return sibling.function == &caller; });
    known = siblings[passedOver.size()].condition;
  }
  addTargetFeatures(caller, known);

  for (const auto &[version, condition] : versionsByResolver.lookup(&resolver)) {
    if (implies(known, condition))
      return version;
    if (contradicts(known, condition))
      continue;
    // Choosing it may take a CPU on which the caller wouldn't have been chosen.
    Condition supposed = known;
    supposed.insert(condition.begin(), condition.end());
    addTargetFeatures(*version, supposed);
    if (none_of(passedOver,
                [&](const Version &sibling) { return implies(supposed, sibling.condition); }))
      return nullptr;
  }
  return nullptr;
}

} // namespace hone::passes
