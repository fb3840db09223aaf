// hone-instrument: adds counters, probes and ways into continuations to a prepared function.
#pragma once

#include "passes/Profile.h"

#include "llvm/IR/Function.h"

namespace hone::passes {

/// Defines an array called `wordsName` for the function to write to, and returns its layout.
ProfileLayout instrument(llvm::Function &function, llvm::StringRef wordsName);

} // namespace hone::passes
