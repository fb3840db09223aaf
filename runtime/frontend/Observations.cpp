#include "runtime/frontend/Observations.h"

#include "llvm/Support/FileSystem.h"

#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace hone::runtime {
namespace {

using Kind = Observation::Kind;

/// What a `stat` alone would have said.
Kind outline(Kind kind) {
  return kind == Kind::Contents ? Kind::File : kind == Kind::Listing ? Kind::Folder : kind;
}

jit::CacheKey hashContents(const MemoryBuffer &contents) {
  return jit::CacheKeyBuilder().add(contents.getBuffer()).finish();
}

jit::CacheKey hashListing(const Twine &folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    names.push_back(entry->path());
  sort(names);
  jit::CacheKeyBuilder hash;
  for (const std::string &name : names)
    hash.add(name);
  return hash.finish();
}

jit::CacheKey stampOf(const struct stat &status) {
  const int64_t fields[] = {int64_t(status.st_dev), int64_t(status.st_ino), status.st_size,
                            status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                            status.st_ctim.tv_nsec};
  return jit::CacheKeyBuilder()
      .add({reinterpret_cast<const char *>(fields), sizeof fields})
      .finish();
}

/// File times are coarse, so a file that changed around `readTime` could change again and keep its
/// stamp. Such a file gets none, and is compared by its contents.
jit::CacheKey trustedStamp(const std::string &path, sys::fs::UniqueID fileRead, time_t readTime) {
  constexpr time_t settlingSeconds = 3;
  struct stat status;
  if (stat(path.c_str(), &status) || sys::fs::UniqueID(status.st_dev, status.st_ino) != fileRead ||
      std::max(status.st_mtime, status.st_ctime) + settlingSeconds > readTime)
    return {};
  return stampOf(status);
}

/// Gives the compiler the very bytes that were hashed.
class ReadFile : public vfs::File {
public:
  ReadFile(const vfs::Status &status, std::unique_ptr<MemoryBuffer> contents)
      : fileStatus(vfs::Status::copyWithNewSize(status, contents->getBufferSize())),
        contents(std::move(contents)) {}

  ErrorOr<vfs::Status> status() override { return fileStatus; }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
    if (!contents)
      return std::errc::bad_file_descriptor;
    return std::move(contents);
  }

  std::error_code close() override { return {}; }

private:
  vfs::Status fileStatus;
  std::unique_ptr<MemoryBuffer> contents;
};

} // namespace

bool Observation::stillHolds(StringRef path) const {
  struct stat status;
  if (stat(SmallString<256>(path).c_str(), &status))
    return kind == Kind::Missing;
  if (outline(kind) != (S_ISDIR(status.st_mode) ? Kind::Folder : Kind::File))
    return false;
  if (kind == Kind::Listing)
    return hashListing(path) == hash;
  if (kind != Kind::Contents || stampOf(status) == stamp)
    return true;
  if (!S_ISREG(status.st_mode))
    return false;
  auto contents = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                        /*IsVolatile=*/true);
  return contents && hashContents(**contents) == hash;
}

void ObservedFileSystem::record(const Twine &path, const Observation &observation) {
  SmallString<256> storage;
  Observation &known = seen.try_emplace(path.toStringRef(storage), observation).first->second;
  if (outline(known.kind) != outline(observation.kind) ||
      (known.kind == observation.kind && known.hash != observation.hash))
    repeatable = false;
  if (observation.kind > known.kind)
    known = observation;
}

ErrorOr<vfs::Status> ObservedFileSystem::status(const Twine &path) {
  ErrorOr<vfs::Status> result = ProxyFileSystem::status(path);
  record(path, {!result ? Kind::Missing : result->isDirectory() ? Kind::Folder : Kind::File});
  return result;
}

ErrorOr<std::unique_ptr<vfs::File>> ObservedFileSystem::openFileForRead(const Twine &path) {
  const time_t readTime = std::time(nullptr);
  auto file = ProxyFileSystem::openFileForRead(path);
  if (!file) {
    record(path, {Kind::Missing});
    return file;
  }
  ErrorOr<vfs::Status> status = (*file)->status();
  if (status && status->isDirectory()) {
    record(path, {Kind::Folder});
    return file;
  }
  if (!status || !status->isRegularFile()) {
    repeatable = false;
    return file;
  }
  auto contents = (*file)->getBuffer(path, status->getSize(), /*RequiresNullTerminator=*/true,
                                     /*IsVolatile=*/true);
  if (!contents) {
    repeatable = false;
    return contents.getError();
  }
  record(path, {Kind::Contents, hashContents(**contents),
                trustedStamp(path.str(), status->getUniqueID(), readTime)});
  return std::make_unique<ReadFile>(*status, std::move(*contents));
}

vfs::directory_iterator ObservedFileSystem::dir_begin(const Twine &path, std::error_code &error) {
  if (ErrorOr<vfs::Status> found = status(path); found && found->isDirectory())
    record(path, {Kind::Listing, hashListing(path)});
  return ProxyFileSystem::dir_begin(path, error);
}

} // namespace hone::runtime
