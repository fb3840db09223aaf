// Lets a function use the CPU that it will run on.
#pragma once

#include "llvm/IR/Function.h"

namespace hone::passes {

/// Tunes for `cpu` and adds `features`, a list as in `target-features`. What the function turned
/// off stays off. One that passes wide vectors keeps its own features, which decide how.
void retarget(llvm::Function &function, llvm::StringRef cpu, llvm::StringRef features);

} // namespace hone::passes
