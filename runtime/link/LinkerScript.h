// Reads the linker scripts that stand in for libraries, such as Debian's libm.so.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace hone::runtime {

/// The files and `-l` options that the script names, in order. They point into `script`.
llvm::Expected<std::vector<llvm::StringRef>> parseLinkerScript(llvm::StringRef script);

} // namespace hone::runtime
