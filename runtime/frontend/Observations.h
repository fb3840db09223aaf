// What a compile learned from the file system, and whether it is still true.
#pragma once

#include "jit/cache/CacheKey.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace hone::runtime {

/// A fact about one path. It is stored as its bytes.
struct Observation {
  /// Each of `Contents` and `Listing` says more than the kind before it.
  enum class Kind : uint64_t { Missing, File, Contents, Folder, Listing };

  bool stillHolds(llvm::StringRef path) const;

  Kind kind = Kind::Missing;
  /// Of a file's contents or a folder's listing.
  jit::CacheKey hash = {};
  /// A hash of the file's size, times and inode, if those can stand for its contents.
  jit::CacheKey stamp = {};
};

/// The real file system, with a record of every answer that it gave. Failed lookups count too: they
/// are how a new header that shadows an old one gets noticed.
class ObservedFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  ObservedFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return bool(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override;

  const llvm::StringMap<Observation> &observations() const { return seen; }

  /// False if a pipe or device was read, or if two answers about one path disagreed.
  bool isRepeatable() const { return repeatable; }

private:
  void record(const llvm::Twine &path, const Observation &observation);

  llvm::StringMap<Observation> seen;
  bool repeatable = true;
};

} // namespace hone::runtime
