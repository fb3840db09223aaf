// Gathers what an optimizing compile gets to see.
#pragma once

#include "jit/compile/Compiler.h"

namespace hone::jit {

/// A module that defines `request.name`, annotated with its profile and retargeted. The callees
/// that may be worth inlining, from any unit, are in it as `available_externally`, and so are the
/// constants that any of them read. The callees' names are added to `imported`.
llvm::Expected<std::unique_ptr<llvm::Module>> importHotCode(Compiler &compiler,
                                                            const OptimizeRequest &request,
                                                            std::vector<std::string> &imported);

} // namespace hone::jit
