// Finds what a host means by a name.
#pragma once

#include "jit/Signature.h"
#include "jit/SymbolTable.h"

namespace hone::jit {

/// Whether a host, or another library, may have the symbol's address.
bool isExported(const Symbol &symbol);

/// The symbol that an alias stands for, or else the symbol itself.
const Symbol &definitionOf(const Symbol &symbol);

/// `name` is the linker's, or C++'s with or without parameters: `geometry::area(double)`. With a
/// signature, the symbol must be a function that fits it, which also chooses among overloads.
llvm::Expected<const Symbol &> findExport(const SymbolTable &table, llvm::StringRef name,
                                          const Signature *signature);

/// Those that it would choose among.
llvm::SmallVector<const Symbol *, 2> findExports(const SymbolTable &table, llvm::StringRef name);

/// The name that the source has: `greet` for `greet[abi:cxx11]`.
std::string withoutAbiTags(llvm::StringRef demangled);

} // namespace hone::jit
