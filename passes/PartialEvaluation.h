// Specializes a function on the arguments and the memory that a host has named.
#pragma once

#include "passes/FrozenMemory.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace hone::passes {

/// The bits of an integer, floating-point or pointer argument.
struct FixedArgument {
  unsigned index;
  uint64_t bits;

  auto operator<=>(const FixedArgument &) const = default;
};

/// Replaces the arguments by constants. A call with other values is passed on to `generic`, so the
/// function must not be variadic.
void fixArguments(llvm::Function &function, llvm::ArrayRef<FixedArgument> arguments,
                  llvm::FunctionCallee generic);

struct PartialEvaluation {
  const FrozenMemory &memory;
  /// Gives the module a private copy of the function that a constant stands for, if there is one of
  /// at most `size` instructions. It may replace the module's declarations.
  std::function<llvm::Function *(llvm::Constant &callee, unsigned size)> import;
  /// Asked between steps.
  std::function<bool()> shouldContinue;

  /// Folds loads from frozen memory, unrolls the loops that walk it and inlines the calls that are
  /// given it, over and over, until only the work that depends on other data is left.
  void run(llvm::Function &function, llvm::TargetMachine &machine) const;
};

} // namespace hone::passes
