// Remembers the front end's output between runs.
#pragma once

#include "jit/cache/CacheStore.h"
#include "runtime/frontend/Observations.h"
#include "runtime/frontend/SourceFile.h"
#include "runtime/frontend/Unit.h"

namespace hone::runtime {

/// The entry of one source. Its key covers what is known before compiling: the text, the flags and
/// the environment. What only compiling reveals, such as the headers, is listed in the entry and
/// checked at each use.
class UnitCache {
public:
  UnitCache(const jit::CacheStore &store, const SourceFile &source,
            llvm::ArrayRef<std::string> flags);

  /// The unit has no bitcode unless there is an entry that is still valid.
  Unit find() const;

  /// The file system that the compiler must use for `save` to be right.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files() const { return observed; }

  void save(const Unit &unit) const;

private:
  const jit::CacheStore &store;
  std::string name;
  jit::CacheKey key;
  llvm::IntrusiveRefCntPtr<ObservedFileSystem> observed;
};

} // namespace hone::runtime
