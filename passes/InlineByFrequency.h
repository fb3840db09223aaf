// Chooses the callees that an optimizing compile gets to see.
#pragma once

#include "llvm/IR/Function.h"

namespace hone::passes {

/// The most instructions of a callee that is inlined without question where it is hot.
inline constexpr unsigned smallCalleeSize = 60;

/// Gives a declaration its annotated body, as `available_externally`, unless that has more than
/// `sizeLimit` instructions or is better called. Returns the function that replaces it, or null.
using ImportCallee = llvm::function_ref<llvm::Function *(llvm::Function &, unsigned sizeLimit)>;

/// Follows calls down from `root`, the most frequent first, within a budget. Frequencies are
/// relative to that of `unit`: the entry, or the header of the loop that the root continues.
///
/// A small callee is inlined here, since LLVM's inliner would first run its whole pipeline on each
/// of the hundreds that C++ has. A larger one is left to that inliner, with a raised threshold
/// where the profile shows that it is hot. The callees' names are added to `imported`.
void inlineByFrequency(llvm::Function &root, const llvm::BasicBlock &unit, bool hasProfile,
                       ImportCallee import, std::vector<std::string> &imported);

} // namespace hone::passes
