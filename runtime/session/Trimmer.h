// Reduces Clang's IR for an input to what the program doesn't have yet.
#pragma once

#include "jit/SymbolTable.h"

#include "llvm/ADT/StringSet.h"

namespace hone::runtime {

class LinkNames;

/// Clang takes each module for a translation unit, with its own copy of every inline function and
/// static variable that it uses. A session is one translation unit, so each has to exist once.
/// One trimmer serves the modules of one input.
class Trimmer {
public:
  using StrengthOf = llvm::function_ref<jit::Symbol::Strength(llvm::StringRef)>;

  enum class Origin { Compiler, Source, OwnDefinition };

  /// `strengthOf` tells what the program has for a symbol.
  Trimmer(const LinkNames &names, StrengthOf strengthOf) : names(names), strengthOf(strengthOf) {}

  /// Gives globals their symbols' names, makes the input's own definitions strong, and drops those
  /// that are repeated. `originOf` takes Clang's name for a global.
  void trim(llvm::Module &module, llvm::function_ref<Origin(llvm::StringRef)> originOf);

  /// By the program, or by a module that has been trimmed.
  bool isDefined(llvm::StringRef symbol) const;

private:
  void rename(llvm::Module &module, const llvm::SmallPtrSetImpl<llvm::GlobalValue *> &own);

  const LinkNames &names;
  StrengthOf strengthOf;
  llvm::StringSet<> added;
};

} // namespace hone::runtime
