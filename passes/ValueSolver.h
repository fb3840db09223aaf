// The fixpoint behind hone-simplify-values and the specializer's cost model.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

#include <functional>

namespace hone::passes {

/// Supposes that an argument or an instruction has a constant value.
struct Assumption {
  llvm::Value *value;
  llvm::Constant *constant;
};

/// Finds, for each value, a constant or an earlier value that can stand in for it.
///
/// It is optimistic, as SCCP is: an edge is dead until a live branch can take it, and a call is
/// poison until its callee can return. Unlike in SCCP, the worst answer for a value is the value
/// itself, which its users can still be simplified to. The constructors solve, and change no IR.
class ValueSolver {
public:
  using DominatorSource = std::function<const llvm::DominatorTree &(llvm::Function &)>;

  /// Solves every function together, through arguments and returns.
  ValueSolver(llvm::Module &module, DominatorSource dominatorsOf);

  /// Solves one function, taking calls as opaque. To stay cheap it tries to simplify only those
  /// instructions whose operands it has learned something about.
  ValueSolver(llvm::Function &function, llvm::ArrayRef<Assumption> assumptions,
              const llvm::DominatorTree &dominators);

  /// A value that dominates `value` and refines it, or else `value`.
  llvm::Value *simplified(llvm::Value *value) const { return answers.lookup_or(value, value); }

  llvm::Constant *constantOf(llvm::Value *value) const {
    return llvm::dyn_cast<llvm::Constant>(simplified(value));
  }

  /// The function that `call` reaches, if that is known and has the call's type.
  llvm::Function *calleeOf(const llvm::CallBase &call) const;

  /// The constant that every live return of `function` gives, or null.
  llvm::Constant *returnedConstant(llvm::Function &function) const;

  bool isLive(const llvm::BasicBlock &block) const { return liveBlocks.contains(&block); }

private:
  void solve();
  void reach(llvm::BasicBlock &block);
  void visitBlock(llvm::BasicBlock &block);
  void visit(llvm::Instruction &instruction);
  void visitCall(llvm::CallBase &call);
  void visitTerminator(llvm::Instruction &terminator);
  void takeEdge(llvm::BasicBlock &from, llvm::BasicBlock &to);
  void update(llvm::Value &value, llvm::Value *answer);

  // These return null for a value that they can't simplify.
  llvm::Value *evaluate(llvm::Instruction &instruction) const;
  llvm::Value *evaluateArgument(llvm::Argument &argument) const;
  llvm::Value *evaluatePhi(llvm::PHINode &phi) const;
  llvm::Value *evaluateSelect(llvm::SelectInst &select) const;
  llvm::Value *evaluateCall(llvm::CallBase &call) const;
  llvm::Value *fold(llvm::Instruction &instruction) const;

  const bool wholeModule;
  DominatorSource dominatorsOf;

  /// Has no entry for a value that is its own answer, which most are.
  llvm::DenseMap<llvm::Value *, llvm::Value *> answers;
  llvm::DenseMap<llvm::Value *, unsigned> revisions;

  llvm::DenseSet<const llvm::BasicBlock *> liveBlocks;
  llvm::DenseSet<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>> liveEdges;
  llvm::DenseMap<llvm::Function *, llvm::SmallSetVector<llvm::CallBase *, 4>> liveCalls;
  llvm::DenseMap<llvm::Function *, llvm::SmallSetVector<llvm::ReturnInst *, 2>> liveReturns;
  /// Functions whose arguments come only from calls that the solver sees.
  llvm::SmallPtrSet<llvm::Function *, 16> enclosed;

  llvm::SetVector<llvm::BasicBlock *> pendingBlocks;
  llvm::SetVector<llvm::Value *> pendingValues;
};

} // namespace hone::passes
