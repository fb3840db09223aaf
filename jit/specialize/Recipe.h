// A request for a specialization, checked and in a form that can be compared and compiled.
#pragma once

#include "jit/Signature.h"
#include "jit/SymbolTable.h"
#include "jit/specialize/Request.h"
#include "passes/PartialEvaluation.h"

namespace hone::jit {

struct Code;
class Compiler;
class Toolchain;

/// What a specialization's object defines, and what it calls when it is given other arguments.
inline constexpr llvm::StringLiteral specializedName = "hone.specialized",
                                     genericName = "hone.generic";

struct Recipe {
  /// `signature` must fit the function.
  static llvm::Expected<Recipe> create(const Symbol &function, const Signature &signature,
                                       const SpecializationRequest &request);

  /// Gives an object that may be linked at any distance from the program. It is empty if the
  /// toolchain was told to stop.
  llvm::Expected<Code> compile(Compiler &compiler, Toolchain &toolchain) const;

  /// The frozen bytes from `address` to the end of its range.
  llvm::ArrayRef<uint8_t> read(uint64_t address) const;

  auto operator<=>(const Recipe &) const = default;

  /// Its link name.
  std::string function;
  std::vector<passes::FixedArgument> arguments;
  /// A copy of each range, by its address. No two touch. The contents count in comparisons, since a
  /// host may refill a buffer and ask again before it lets go of the old code.
  std::map<uint64_t, std::string> frozen;
};

} // namespace hone::jit
