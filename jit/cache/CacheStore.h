// A folder of checksummed entries that outlive the process.
#pragma once

#include "jit/cache/CacheKey.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>

namespace hone::jit {

/// Any number of threads and processes can share a store. It holds no lock and keeps no file open,
/// so the program may fork, close descriptors or change directory at any time.
class CacheStore {
public:
  static constexpr uint64_t defaultCapacity = uint64_t(1) << 30;

  struct Usage {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };

  /// The folder is made at the first `put`.
  explicit CacheStore(llvm::StringRef folder, uint64_t capacity = defaultCapacity);

  /// Null if the entry is missing or damaged, or if someone else could have written it.
  /// The bytes are aligned to 16 and don't depend on the file once they are returned.
  std::unique_ptr<llvm::MemoryBuffer> get(const CacheKey &key) const;

  /// Replaces the entry in one step, or silently does nothing.
  void put(const CacheKey &key, llvm::StringRef bytes) const;

  /// Says why the store won't be used, if it won't. A folder that doesn't exist yet is fine.
  llvm::Error check() const;

  Usage usage() const;

  /// Removes the entries, and no other file.
  llvm::Error clear() const;

  const std::string &folder() const { return root; }
  uint64_t capacity() const { return capacityBytes; }

private:
  void pruneSometimes(uint64_t bytesAdded, uint64_t random) const;

  std::string root;
  std::string entryFolder;
  uint64_t capacityBytes;
};

} // namespace hone::jit
