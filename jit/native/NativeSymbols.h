// Fills a symbol table with the choices that the system's linkers have already made.
#pragma once

#include "jit/compile/Compiler.h"
#include "jit/native/Image.h"

namespace hone::jit {

/// Reads the units of `image`. A symbol is a function or a constant only if the binary's code uses
/// the very definition that the IR holds. `cpu` gets the values that the binary's resolvers saw.
/// Returns the function that stands for each site, or null.
llvm::Expected<std::vector<Symbol *>> readNativeSymbols(Compiler &compiler, Image &image,
                                                        passes::CpuModel &cpu);

} // namespace hone::jit
