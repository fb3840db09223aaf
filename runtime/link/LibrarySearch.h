// Finds libraries as the system's linker does.
#pragma once

#include "jit/Options.h"
#include "runtime/Arguments.h"

namespace hone::runtime {

/// The files that the arguments name, then those that a compiler would add. Paths are absolute.
llvm::Expected<std::vector<jit::NativeInput>> findNativeInputs(const Arguments &arguments);

} // namespace hone::runtime
