// Finds a place for each thread-local variable, and fills in the descriptors that code reads.
#pragma once

#include "jit/SymbolTable.h"
#include "jit/link/Facade.h"
#include "jit/link/Linker.h"

namespace hone::jit {

/// The variables that the program's IR defines. The C library gives each thread a copy.
class ThreadLocalBlock {
public:
  /// Call it once the data, which holds their initial values, has been linked.
  llvm::Error layOut(llvm::ArrayRef<const Symbol *> symbols, Linker &linker);

  const FacadeContents &contents() const { return block; }
  uint64_t offsetOf(const Symbol &variable) const { return offsets.lookup(&variable); }

  void describeOwn(const passes::ThreadLocalDescriptor &start) const;

private:
  FacadeContents block;
  llvm::DenseMap<const Symbol *, uint64_t> offsets;
};

/// Describes the variables of the user's shared libraries if `librariesAreOpen`, and otherwise
/// those of the rest of the process.
llvm::Error describeNativeThreadLocals(llvm::ArrayRef<const Symbol *> symbols,
                                       const SymbolTable &table, const NativeFiles &native,
                                       bool librariesAreOpen);

} // namespace hone::jit
