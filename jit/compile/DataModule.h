// The one module that holds everything of a program but its ordinary functions.
#pragma once

#include "jit/compile/Sources.h"
#include "jit/compile/UnitReader.h"

namespace hone::jit {

/// Variables, constructor tables, file-scope assembly and pinned functions, of all units from
/// `firstUnit` on together, so that a named section is contiguous.
llvm::Expected<std::unique_ptr<llvm::Module>>
createDataModule(const Sources &sources, unsigned firstUnit, UnitReader &reader,
                 llvm::function_ref<void(llvm::Function &)> prepare);

} // namespace hone::jit
