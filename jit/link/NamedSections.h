// The sections that a program walks from `__start_NAME` to `__stop_NAME`.
#pragma once

#include "jit/link/Arena.h"

#include "llvm/ADT/StringMap.h"

namespace hone::jit {

/// Whether the linker defines symbols for the bounds of a section with this name.
bool hasBoundSymbols(llvm::StringRef section);

/// Each object is linked on its own, but their parts of such a section have to lie together.
class NamedSections {
public:
  /// Sets space aside for the data sections that several of these objects add to, in their order.
  llvm::Error plan(llvm::ArrayRef<llvm::MemoryBufferRef> objects, Arena &arena);

  /// Moves an allocated graph's parts to their places. Fails for a part that wasn't planned for,
  /// if its section's bounds have been used.
  llvm::Error gather(llvm::jitlink::LinkGraph &graph);

  /// The address of a bound, or null if `symbol` isn't one.
  void *findBound(llvm::StringRef symbol);

private:
  struct Section {
    llvm::orc::ExecutorAddrRange range;
    /// By the object's name.
    llvm::StringMap<char *> parts;
    bool isWalked = false;
    bool isScattered = false;
  };
  llvm::StringMap<Section> sections;
};

} // namespace hone::jit
