// The names that code uses though its source doesn't mention them.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace hone::jit {

/// Code generation may call these though the IR doesn't. Finding them now keeps first calls from
/// needing the dynamic linker's lock, which the caller holds if it is a library's constructor.
inline constexpr llvm::StringRef implicitCallees[] = {
    "memcpy", "memmove", "memset", "memcmp", "bcmp", "_Unwind_Resume", "__tls_get_addr"};

inline bool isAllocationOperator(llvm::StringRef name) {
  return llvm::any_of(std::array{"_Znw", "_Zna", "_Zdl", "_Zda"},
                      [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

inline bool isCompilerSupport(llvm::StringRef name) {
  return llvm::is_contained(implicitCallees, name) || isAllocationOperator(name) ||
         name == "__dynamic_cast" ||
         llvm::any_of(std::array{"__cxa_", "__gxx_", "__gcc_", "__stack_chk_", "_Unwind_", "_ZTI",
                                 "_ZTVN10__cxxabiv1", "_ZSt9terminate"},
                      [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

} // namespace hone::jit
