// A program's machine code, and what was learned about it, from one run to the next.
#pragma once

#include "jit/cache/CacheKey.h"
#include "jit/compile/Compiler.h"

namespace hone::jit {

class CacheStore;

struct VersionRecord {
  unsigned site = 0;
  /// Of its code.
  std::string name;
  OptimizedCode code;
  double compileSeconds = 0;
};

/// It holds no sample. Observed values are only in versions, and only narrow ones.
struct FunctionRecord {
  BaselineCode baseline;
  std::vector<uint64_t> counters;
  uint64_t workPerCall = 0;
  /// In the order of their chains.
  std::vector<VersionRecord> versions;
  /// The sites to specialize at first sight.
  std::vector<uint32_t> eagerSites;
};

/// One cache entry for a whole program, since any of its code may have been inlined anywhere.
class CodeCache {
public:
  /// Starts from the entry for `key`, if there is one.
  CodeCache(const CacheStore &store, const CacheKey &key);

  std::optional<FunctionRecord> find(llvm::StringRef function) const;

  /// Stores these functions, along with the others that earlier runs left.
  void save(llvm::StringMap<FunctionRecord> functions) const;

private:
  const CacheStore &store;
  CacheKey key;
  std::unique_ptr<llvm::MemoryBuffer> entry;
  /// Each record is decoded only if its function is called.
  llvm::StringMap<llvm::StringRef> encoded;
};

} // namespace hone::jit
