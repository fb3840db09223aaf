// The JIT's hold on a binary from `hone cc`, which its host may unload at any time.
#pragma once

#include "agent/Binary.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <mutex>
#include <vector>

namespace hone::jit {

/// Copies what the binary's notes say, and guards every later access to its memory. All members are
/// thread-safe, and do nothing to the binary once it is closed.
class Image {
public:
  struct Reference {
    uint32_t unit, global;
    void *address;
    bool isOnlyForCalls;
  };
  struct Site : native::Site {
    native::Gate *gate;
    uint32_t *count;
    void **slot;
  };
  struct Definition {
    uint32_t unit, global;
    char *address, *countedBody;
    bool isIsolated;
    /// Its part of `sites`.
    size_t firstSite, siteCount;
  };

  explicit Image(const native::Binary &binary);

  llvm::Expected<std::vector<std::unique_ptr<llvm::MemoryBuffer>>> unpackUnits() const;

  void read(const void *address, llvm::MutableArrayRef<uint8_t> bytes);

  /// Makes each site that isn't redirected count from zero, or stop.
  void setCounting(bool isCounting);
  /// One for each site.
  std::vector<uint32_t> counts();

  /// Sends a site to `code` until its gate is closed.
  void redirect(const Site &site, void *code);

  void close();

  const std::string path;
  const bool hasOwnUnwinder;
  std::vector<Definition> definitions;
  std::vector<Reference> references;
  std::vector<Site> sites;

private:
  struct Unit {
    std::vector<uint8_t> stored;
    size_t size;
  };

  std::vector<Unit> units;
  std::mutex mutex;
  bool isClosed = false;
};

} // namespace hone::jit
