#include "passes/BindFMV.h"

#include "passes/VersionOrder.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// What `load` would read at `address`, if that lies in one of the CPU's variables.
Constant *readCpuVariable(const LoadInst &load, const Value &address, const CpuModel &cpu) {
  const DataLayout &layout = load.getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(address.getType()), 0);
  const auto *global = dyn_cast<GlobalVariable>(
      address.stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true));
  // A program that defines the variable fills it in too.
  if (!global || !global->isDeclaration() || !load.isSimple() || !load.getType()->isIntegerTy())
    return nullptr;
  const uint64_t size = layout.getTypeStoreSize(load.getType());
  for (const auto &[name, bytes] : cpu.variables)
    if (global->getName() == name && size <= bytes.size() && offset.ule(bytes.size() - size))
      return ConstantFoldLoadFromConst(ConstantDataArray::get(load.getContext(), bytes),
                                       load.getType(), offset, layout);
  return nullptr;
}

/// Runs a resolver on constants. It gives up at the first thing that it can't know or undo.
class ResolverInterpreter {
public:
  explicit ResolverInterpreter(const CpuModel &cpu) : cpu(cpu) {}

  Constant *run(Function &resolver) {
    SmallPtrSet<BasicBlock *, 16> visited;
    BasicBlock *block = &resolver.getEntryBlock();
    // With no block run twice, this ends, and no phi can read another of its own block.
    while (block && visited.insert(block).second) {
      Instruction *terminator = block->getTerminator();
      for (Instruction &instruction : make_range(block->begin(), terminator->getIterator()))
        if (!execute(instruction))
          return nullptr;
      if (auto *exit = dyn_cast<ReturnInst>(terminator))
        return valueOf(exit->getReturnValue());
      previous = std::exchange(block, successorOf(*terminator));
    }
    return nullptr;
  }

private:
  Constant *valueOf(Value *value) const {
    auto *constant = dyn_cast_or_null<Constant>(value);
    return constant ? constant : values.lookup(value);
  }

  bool execute(Instruction &instruction) {
    if (isa<AllocaInst, LifetimeIntrinsic>(instruction))
      return true;
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return is_contained(cpu.initializers, call->getCalledOperand()->getName());
    if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      slots[store->getPointerOperand()] = valueOf(store->getValueOperand());
      return isa<AllocaInst>(store->getPointerOperand());
    }
    Constant *result = compute(instruction);
    values[&instruction] = result;
    return result != nullptr;
  }

  Constant *compute(Instruction &instruction) const {
    if (auto *phi = dyn_cast<PHINode>(&instruction))
      return valueOf(phi->getIncomingValueForBlock(previous));
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      if (Constant *stored = slots.lookup(load->getPointerOperand()))
        return stored->getType() == load->getType() ? stored : nullptr;
      Constant *address = valueOf(load->getPointerOperand());
      return address ? readCpuVariable(*load, *address, cpu) : nullptr;
    }
    auto operands = map_to_vector(instruction.operands(), [&](Value *use) { return valueOf(use); });
    if (instruction.mayHaveSideEffects() || is_contained(operands, nullptr))
      return nullptr;
    return ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout());
  }

  BasicBlock *successorOf(Instruction &terminator) const {
    if (auto *branch = dyn_cast<BranchInst>(&terminator)) {
      if (branch->isUnconditional())
        return branch->getSuccessor(0);
      if (auto *condition = dyn_cast_or_null<ConstantInt>(valueOf(branch->getCondition())))
        return branch->getSuccessor(condition->isZero());
    } else if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
      if (auto *condition = dyn_cast_or_null<ConstantInt>(valueOf(choice->getCondition())))
        return choice->findCaseValue(condition)->getCaseSuccessor();
    }
    return nullptr;
  }

  const CpuModel &cpu;
  BasicBlock *previous = nullptr;
  DenseMap<Value *, Constant *> values;
  /// The contents of local variables, which unoptimized code keeps in memory.
  DenseMap<Value *, Constant *> slots;
};

/// The ifunc that `call` is sure to go through, or null.
GlobalIFunc *calledIFunc(CallBase &call) {
  auto *callee = dyn_cast<GlobalValue>(call.getCalledOperand());
  while (isa_and_nonnull<GlobalAlias>(callee) && !callee->isInterposable())
    callee = dyn_cast<GlobalValue>(cast<GlobalAlias>(callee)->getAliasee());
  auto *ifunc = dyn_cast_or_null<GlobalIFunc>(callee);
  return ifunc && !ifunc->isInterposable() && !ifunc->getResolverFunction()->isInterposable()
             ? ifunc
             : nullptr;
}

bool bindCalls(Module &module,
               function_ref<Function *(Function &resolver, Function &caller)> choose) {
  bool changed = false;
  for (Function &caller : module) {
    for (Instruction &instruction : instructions(caller)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      GlobalIFunc *ifunc = call ? calledIFunc(*call) : nullptr;
      if (Function *version = ifunc ? choose(*ifunc->getResolverFunction(), caller) : nullptr) {
        call->setCalledOperand(version);
        changed = true;
      }
    }
  }
  return changed;
}

} // namespace

Function *evaluateResolver(Function &resolver, const CpuModel &cpu) {
  if (resolver.empty())
    return nullptr;
  return dyn_cast_or_null<Function>(ResolverInterpreter(cpu).run(resolver));
}

std::string explainBinding(const Function &resolver, const Function &version) {
  // Clang's resolvers try the versions by falling priority, and name each after what it needs.
  auto needOf = [](const Function &function) {
    const StringRef need = function.getName().split('.').second;
    return all_of(need.rsplit('.').second, isDigit) ? need.rsplit('.').first : need;
  };
  SmallVector<StringRef> better;
  for (const Instruction &instruction : instructions(resolver)) {
    auto *exit = dyn_cast<ReturnInst>(&instruction);
    auto *other = exit ? dyn_cast_if_present<Function>(exit->getReturnValue()) : nullptr;
    if (other == &version && !needOf(version).empty())
      return better.empty() ? "it is the best version, and this CPU qualifies for it"
                            : "this CPU qualifies for it, but not for " + join(better, " or ");
    if (other && !needOf(*other).empty())
      better.push_back(needOf(*other));
  }
  return "its resolver chooses it on this CPU";
}

bool foldCpuQueries(Function &function, const CpuModel &cpu) {
  // Few modules ask about the CPU at all.
  if (none_of(cpu.variables, [&](const CpuVariable &variable) {
        return function.getParent()->getNamedGlobal(variable.name);
      }))
    return false;

  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (Constant *value =
            load ? readCpuVariable(*load, *load->getPointerOperand(), cpu) : nullptr) {
      load->replaceAllUsesWith(value);
      load->eraseFromParent();
      changed = true;
    }
  }
  return changed;
}

PreservedAnalyses BindFMVPass::run(Module &module, ModuleAnalysisManager &) {
  bool changed = false;
  if (cpu) {
    changed = bindCalls(
        module, [&](Function &resolver, Function &) { return evaluateResolver(resolver, *cpu); });
    for (Function &function : module)
      changed |= foldCpuQueries(function, *cpu);
  } else if (!module.ifunc_empty()) {
    const VersionOrder order(module);
    changed = bindCalls(module, [&](Function &resolver, Function &caller) {
      return order.onlyChoice(resolver, caller);
    });
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace hone::passes
