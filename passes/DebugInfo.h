// Keeps debug information with code that is compiled apart from its unit.
//
// A copied function shares its metadata with the unit. What would make it as costly as the whole
// unit is the compile unit's lists, so those are cut to fit each module before it is emitted.
#pragma once

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace hone::passes {

/// A compile unit with these flags is there only to give reports their names and lines.
inline constexpr llvm::StringLiteral namesOnlyFlags = "hone-names-only";

/// Gives `copy`, which stands for `model` in another module, its debug information.
void describeLike(const llvm::GlobalVariable &model, llvm::GlobalVariable &copy);

/// Marks a variable as unavailable wherever `function` says that it holds such a value.
void forgetDebugValues(llvm::Function &function,
                       llvm::function_ref<bool(const llvm::Value &)> isLost);

/// Makes `copy`, which holds a copy of the loop at `header`, a function of its own to a debugger.
/// `receive` gives what stands there for a value from before the loop, or null.
void describeLoopCopy(llvm::BasicBlock &header, llvm::Function &copy,
                      llvm::function_ref<llvm::Value *(llvm::Value &)> receive);

/// For a loop that may run elsewhere: says again, where the loop leads, what each variable that it
/// sets holds. Only the values that `isKept` are there to be seen.
void restateVariables(llvm::BasicBlock &exit, const llvm::DominatorTree &dominators,
                      llvm::function_ref<bool(llvm::BasicBlock &)> isInLoop,
                      llvm::function_ref<bool(llvm::Value &)> isKept);

/// Drops a function's debug information if only reports use it. Returns whether any is left.
bool keepEmittedDebugInfo(llvm::Function &function);

/// Lists the compile units that the module's functions and variables belong to, and drops what only
/// reports use. A unit's enumerations and unused types go with the module that defines its
/// variables.
void finishDebugInfo(llvm::Module &module, bool definesVariables = false);

} // namespace hone::passes
