// Finds likely values for settings that are kept in a short array, such as a shape or a schema.
#pragma once

#include "passes/Guards.h"

namespace hone::passes {

/// Records that a pointer argument had one address whenever it was sampled.
void setLikelyAddress(llvm::Argument &argument, uint64_t address);

/// A probe sees such an array as a value that varies. So this unrolls the short loops that walk one
/// from a likely address, and notes for each element what the program's memory holds there now.
/// Returns whether it unrolled any.
bool noteSettingsArrays(llvm::Function &function, GuardBuilder &guards,
                        llvm::FunctionAnalysisManager &analyses);

} // namespace hone::passes
