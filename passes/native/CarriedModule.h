// The IR that a native binary carries.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace hone::passes {

/// A copy of a unit that defines only what the JIT may move, and has no thread-local variables:
/// it asks native code for their addresses.
class CarriedModule {
public:
  struct Reference {
    llvm::GlobalValue *native;
    bool isOnlyCalled;
  };

  /// Adds those native functions to `native`.
  CarriedModule(llvm::Module &native, const llvm::SetVector<llvm::GlobalObject *> &movable);

  /// Its number in the copy, or `native::noGlobal`.
  uint32_t numberOf(const llvm::GlobalValue &native) const;

  /// What the copy of a movable object refers to.
  llvm::SmallVector<Reference> referencesOf(llvm::GlobalObject &native) const;

  llvm::SmallVector<char, 0> bitcode() const;

private:
  void callForThreadLocals(const llvm::DenseMap<llvm::Value *, llvm::Function *> &accessors);
  void dropUnmovable(const llvm::SetVector<llvm::GlobalObject *> &movable);

  std::unique_ptr<llvm::Module> module;
  llvm::ValueToValueMapTy copies;
  llvm::DenseMap<const llvm::GlobalValue *, llvm::GlobalValue *> originals;
  llvm::DenseMap<const llvm::GlobalValue *, uint32_t> numbers;
};

} // namespace hone::passes
