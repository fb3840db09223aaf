// Changes what a name means to the libraries in the process.
#pragma once

#include "llvm/Support/Error.h"

namespace hone::jit {

/// Sends every library's uses of the function `name` from `original` to `replacement`, those of
/// libraries that are opened later included. hone's and the unwinder's stay with the original.
llvm::Error rebind(llvm::StringRef name, void *original, void *replacement);

} // namespace hone::jit
