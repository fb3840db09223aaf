#include "passes/SimplifyValues.h"

#include "passes/ValueSolver.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace hone::passes {
namespace {

bool replace(Value &value, const ValueSolver &solver) {
  // An answer can have an answer of its own. Each dominates the last, so the chain ends.
  Value *answer = &value;
  while (solver.simplified(answer) != answer)
    answer = solver.simplified(answer);
  if (answer == &value || value.use_empty())
    return false;
  value.replaceAllUsesWith(answer);
  return true;
}

/// What a function did through a pointer argument, it now does to a global.
template <typename FunctionOrCall> void allowGlobalAccess(FunctionOrCall &target) {
  const MemoryEffects effects = target.getAttributes().getMemoryEffects();
  if (effects != MemoryEffects::unknown())
    target.setMemoryEffects(
        effects | MemoryEffects(IRMemLocation::Other, effects.getModRef(IRMemLocation::ArgMem)));
}

bool replaceArguments(Function &function, const ValueSolver &solver) {
  bool changed = false;
  for (Argument &argument : function.args()) {
    if (!replace(argument, solver))
      continue;
    changed = true;
    if (argument.getType()->isPtrOrPtrVectorTy()) {
      allowGlobalAccess(function);
      for (User *caller : function.users())
        allowGlobalAccess(*cast<CallBase>(caller));
    }
  }
  return changed;
}

} // namespace

PreservedAnalyses SimplifyValuesPass::run(Module &module, ModuleAnalysisManager &analyses) {
  auto &functions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  const ValueSolver solver(module, [&](Function &function) -> const DominatorTree & {
    return functions.getResult<DominatorTreeAnalysis>(function);
  });

  bool changed = false;
  SmallVector<Instruction *> replaced;
  for (Function &function : module) {
    changed |= replaceArguments(function, solver);
    for (Instruction &instruction : instructions(function))
      if (replace(instruction, solver))
        replaced.push_back(&instruction);
  }
  if (!changed && replaced.empty())
    return PreservedAnalyses::all();

  for (Instruction *instruction : replaced)
    if (isInstructionTriviallyDead(instruction))
      instruction->eraseFromParent();
  return PreservedAnalyses::none();
}

} // namespace hone::passes
