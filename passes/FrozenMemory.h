// Memory that the host has promised not to change, as the optimizer sees it.
#pragma once

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Instructions.h"

namespace hone::passes {

/// Pointers into it are plain integer constants, so one that is loaded from it can be followed too.
struct FrozenMemory {
  /// The frozen bytes from an address to the end of its range. Empty if it isn't frozen.
  std::function<llvm::ArrayRef<uint8_t>(uint64_t address)> read;
  /// Where a variable is, or zero if that isn't known.
  std::function<uint64_t(const llvm::GlobalVariable &)> locate;

  /// Zero unless `pointer` is a constant with a known address.
  uint64_t addressOf(const llvm::Value &pointer, const llvm::DataLayout &dataLayout) const;
  llvm::ArrayRef<uint8_t> bytesAt(const llvm::Value &pointer,
                                  const llvm::DataLayout &dataLayout) const;

  /// What a load from a constant address in frozen memory gives. Null for anything else.
  llvm::Constant *foldLoad(const llvm::Instruction &instruction) const;

  /// Folds such loads, and the constant expressions that follow from them. Calls such as `memcpy`
  /// and `strcmp` get a constant copy of what they read. Returns whether anything changed.
  bool fold(llvm::Function &function, const llvm::TargetLibraryInfo &library) const;
};

} // namespace hone::passes
