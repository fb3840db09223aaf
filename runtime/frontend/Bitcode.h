// Turns IR into the bitcode that the engine loads.
#pragma once

#include "runtime/frontend/Unit.h"

namespace llvm {
class Module;
} // namespace llvm

namespace hone::runtime {

/// The buffer takes the module's identifier.
std::unique_ptr<llvm::MemoryBuffer> writeBitcode(const llvm::Module &module);

/// Parses and verifies textual IR, which must be null-terminated.
Unit assembleIR(llvm::MemoryBufferRef text);

} // namespace hone::runtime
