// The memory of one library.
#pragma once

#include "jit/link/CodeBudget.h"

#include "llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h"

namespace hone::jit {

/// Packs code and data into one range, so that 32-bit offsets reach everything. No page is ever
/// writable and executable. It frees nothing until it is destroyed, since old code may be on a
/// stack. Use it on one thread at a time.
class Arena : public llvm::jitlink::JITLinkMemoryManager {
public:
  /// Of address space, in bytes.
  struct Capacity {
    size_t code, data;
  };
  /// Small enough that the C library's data is usually within reach too, as GCC's objects expect.
  static constexpr Capacity programCapacity{size_t(256) << 20, size_t(512) << 20};

  /// If it can, it lies near `caller`, which may be null.
  static llvm::Expected<std::unique_ptr<Arena>> create(CodeBudget &budget, Capacity capacity,
                                                       const void *caller);
  ~Arena() override;

  /// Space for `write` to fill.
  llvm::Expected<char *> allocateCode(uint64_t size, llvm::Align alignment);
  /// Zeroed and writable.
  llvm::Expected<char *> allocateData(uint64_t size, llvm::Align alignment);
  /// The same, but out of reach of 32-bit offsets, so it can be of any size.
  llvm::Expected<char *> allocateFarData(uint64_t size, llvm::Align alignment);

  /// This is safe in a signal handler.
  bool holds(const void *address) const { return address >= code.start && address < data.end; }
  bool holdsCode(const void *address) const { return address >= code.start && address < code.end; }

  /// Changes code or data. Other threads may be running the rest of the same page.
  llvm::Error write(char *address, llvm::ArrayRef<char> bytes);

  void allocate(const llvm::jitlink::JITLinkDylib *, llvm::jitlink::LinkGraph &graph,
                OnAllocatedFunction onAllocated) override;
  void deallocate(std::vector<FinalizedAlloc> allocations,
                  OnDeallocatedFunction onDeallocated) override;

private:
  class Allocation;
  struct Range {
    char *start;
    char *next;
    char *end;
  };

  Arena(CodeBudget &budget, char *base, Capacity capacity);
  void skipToNextPage();
  char *takeSparePages(size_t size);
  static llvm::Expected<char *> take(Range &range, uint64_t size, llvm::Align alignment,
                                     llvm::StringRef what);

  CodeBudget &budget;
  uint64_t charged = 0;
  Range code, data;
  /// Mapped ahead for `write`.
  Range spare{};
  /// The code below this address has been written.
  char *committed;
  std::vector<llvm::sys::OwningMemoryBlock> farBlocks;
};

} // namespace hone::jit
