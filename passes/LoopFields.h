// Finds the loads that would leave a loop, were it not for its stores.
#pragma once

#include "passes/StoreBounds.h"

namespace hone::passes {

/// A scalar at a fixed offset from a pointer that doesn't change in the loop.
struct Field {
  ByteRange range;
  /// The offset of an access that is certain as the loop starts, unless the field is known to
  /// exist.
  std::optional<int64_t> anchor;
  llvm::SmallVector<llvm::LoadInst *, 4> loads;

  llvm::LoadInst &load() const { return *loads.front(); }

  /// Loads it ahead of the loop, without faulting. The value is right if `conditions` hold.
  llvm::Value *readEarly(llvm::IRBuilderBase &builder,
                         llvm::SmallVectorImpl<llvm::Value *> &conditions) const;
};

struct LoopFields {
  /// Stores and memory intrinsics.
  llvm::SmallVector<llvm::Instruction *> writers;
  llvm::SmallVector<Field, 4> fields;
};

/// Nothing, if the loop has a writer of another kind. It must have a preheader.
std::optional<LoopFields> findLoopFields(const llvm::Loop &loop);

} // namespace hone::passes
