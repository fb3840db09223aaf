// How a note reaches the symbols that a definition uses.
#pragma once

#include "passes/native/Format.h"

#include "llvm/IR/Module.h"

namespace hone::passes {

/// An object's own address, whatever the linkers make of its name.
llvm::Constant &ownAddress(llvm::GlobalValue &object);

/// A word that holds a global's address: its entry in the global offset table.
llvm::Constant &addressWord(llvm::GlobalValue &global);

struct References {
  struct Entry {
    llvm::GlobalValue *global;
    native::Reference::Kind kind;
    llvm::Constant *target;
  };

  /// Asks of the linker only what the native code does. So it links wherever that does, runs no
  /// resolver again, and binds no symbol sooner.
  void addUse(llvm::GlobalValue &global, bool isOnlyCalled);

  /// Shows where the names of a definition lead. Another file may take one over, or `--wrap` turn
  /// it aside, and the JIT has to know before it inlines.
  void addNamesOf(llvm::GlobalValue &definition);

  llvm::SmallVector<Entry> all;
};

} // namespace hone::passes
