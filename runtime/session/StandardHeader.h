// Finds the precompiled header of the standard library, which is built and installed with hone.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace hone::runtime {

/// Empty if there is none, or if these flags could change what the library's headers mean. Clang
/// checks the rest as it reads it.
std::string findStandardHeader(llvm::ArrayRef<std::string> flags);

} // namespace hone::runtime
