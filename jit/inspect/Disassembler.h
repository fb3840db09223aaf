// Shows linked code as it is in memory.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace hone::jit {

/// The function at `entry` and those that were compiled as parts of it, with the symbols that they
/// use and, given debug information, their source lines. The code must stay loaded meanwhile.
llvm::Expected<std::string> disassemble(const void *entry);

} // namespace hone::jit
