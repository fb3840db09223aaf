// Lowers thread-local variables to plain code, which needs nothing from the linker.
#pragma once

#include "llvm/IR/Module.h"

namespace hone::passes {

/// Says where a thread-local variable is. The first two words are the ELF ABI's `tls_index`.
struct ThreadLocalDescriptor {
  uint64_t module = 0;
  uint64_t offset = 0;
  /// Its distance from the thread pointer if that is the same in all threads, or else zero.
  int64_t fixedOffset = 0;
};

/// Added to a variable's name, this names its descriptor.
inline constexpr llvm::StringLiteral descriptorSuffix = ".hone.tls";

/// Makes each use of a declared thread-local variable go through its descriptor.
void lowerThreadLocals(llvm::Module &module);

} // namespace hone::passes
