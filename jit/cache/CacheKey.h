// The names of cache entries.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace hone::jit {

struct CacheKey {
  uint64_t low = 0;
  uint64_t high = 0;

  bool operator==(const CacheKey &) const = default;
  std::string toHex() const;
};

/// Hashes everything that an entry depends on, starting from the builds of hone and LLVM.
/// Copy a builder to derive several keys from a common start.
class CacheKeyBuilder {
public:
  CacheKeyBuilder();

  /// Boundaries count: "ab" then "c" gives another key than "a" then "bc".
  CacheKeyBuilder &add(llvm::StringRef bytes);
  CacheKeyBuilder &add(const CacheKey &key);

  CacheKey finish() const { return state; }

private:
  CacheKey state;
};

/// The ELF build ID of the file that holds hone and its LLVM. Empty if the linker wrote none.
llvm::StringRef buildId();

} // namespace hone::jit
