// Gathers all that an input has to run into one function.
#pragma once

#include "llvm/IR/Module.h"

namespace hone::runtime {

/// Starts the names of the functions that hold an input's statements.
inline constexpr llvm::StringLiteral statementsPrefix = "__hone_statements_";

/// Whether it is such a function, and not one that is merely named after it, like a lambda.
bool holdsStatements(const llvm::GlobalValue &global);

/// Replaces the module's constructors, among which are the input's statements, by a function of
/// this name. Returns false if there is nothing to run.
bool createEntry(llvm::Module &module, llvm::StringRef name);

/// Registers the module's destructors under a variable of this name instead of `__dso_handle`, but
/// for those of inline functions' statics. Returns false if it has none.
bool createDestructorHandle(llvm::Module &module, llvm::StringRef name);

/// Has the checks that Clang inserted call `failHook` with their cause, instead of trapping.
void explainTraps(llvm::Module &module);

/// Removes the declarations and the local definitions that nothing uses.
void removeUnused(llvm::Module &module);

} // namespace hone::runtime
