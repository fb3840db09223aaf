// An entry is a file that holds its bytes and then a hash of its key and those bytes. Nothing is
// synced to the disk: after a power cut the hash is wrong, and that is a miss.
#include "jit/cache/CacheStore.h"

#include "jit/FatalErrors.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace hone::jit {
namespace {

// LLVM prunes every file whose name starts with "llvmcache-", so entries have a folder to
// themselves, apart from any ThinLTO cache. Unfinished writes have the prefix too, so that those of
// a killed process go in their turn.
constexpr StringLiteral entryFolderName = "hone-entries";
constexpr StringLiteral entryPrefix = "llvmcache-hone-";
constexpr uint64_t diskBlockSize = 4096;

class Descriptor {
public:
  explicit Descriptor(int number) : number(number) {}
  Descriptor(const Descriptor &) = delete;
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }

  int get() const { return number; }

private:
  int number;
};

std::string entryName(const CacheKey &key) { return entryPrefix.str() + key.toHex(); }

CacheKey checksum(const CacheKey &key, StringRef bytes) {
  return CacheKeyBuilder().add(key).add(bytes).finish();
}

bool isPrivate(const struct stat &status) {
  return status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/// Entries are reached through the descriptor, so the folder can't be swapped after the check.
Descriptor openPrivateFolder(const std::string &root, const std::string &entryFolder) {
  struct stat status;
  if (buildId().empty() || stat(root.c_str(), &status) || !isPrivate(status))
    return Descriptor(-1);
  int folder = open(entryFolder.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder >= 0 && (fstat(folder, &status) || !isPrivate(status)))
    close(std::exchange(folder, -1));
  return Descriptor(folder);
}

/// Unlike `create_directories`, this gives the same mode whatever the program's umask is.
void makePrivateFolders(const std::string &path) {
  if (path.empty() || sys::fs::exists(path))
    return;
  makePrivateFolders(sys::path::parent_path(path).str());
  if (mkdir(path.c_str(), S_IRWXU) == 0)
    chmod(path.c_str(), S_IRWXU);
}

/// Writing past the limit would raise SIGXFSZ.
bool isWithinFileSizeLimit(uint64_t size) {
  rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

bool writeEntry(int file, StringRef bytes, const CacheKey &sum) {
  raw_fd_ostream stream(file, /*shouldClose=*/false, /*unbuffered=*/true);
  stream << bytes << StringRef(reinterpret_cast<const char *>(&sum), sizeof sum);
  const bool failed = stream.has_error();
  stream.clear_error(); // Or its destructor would end the process.
  return !failed;
}

Error forEachEntry(StringRef folder, function_ref<Error(const sys::fs::directory_entry &)> visit) {
  std::error_code error;
  for (sys::fs::directory_iterator file(folder, error, /*follow_symlinks=*/false), end;
       !error && file != end; file.increment(error))
    if (sys::path::filename(file->path()).starts_with(entryPrefix))
      if (Error failure = visit(*file))
        return failure;
  if (error && error != std::errc::no_such_file_or_directory)
    return createFileError(folder, error);
  return Error::success();
}

} // namespace

CacheStore::CacheStore(StringRef folder, uint64_t capacity) : capacityBytes(capacity) {
  SmallString<128> path(folder);
  // Without a working directory a relative path leads nowhere, and every access fails.
  std::ignore = sys::fs::make_absolute(path);
  root = path.str();
  sys::path::append(path, entryFolderName);
  entryFolder = path.str();
}

std::unique_ptr<MemoryBuffer> CacheStore::get(const CacheKey &key) const {
  const std::string name = entryName(key);
  const Descriptor folder = openPrivateFolder(root, entryFolder);
  const Descriptor file(
      openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status;
  if (file.get() < 0 || fstat(file.get(), &status) || !isPrivate(status))
    return nullptr;

  CacheKey sum;
  const off_t size = status.st_size - off_t(sizeof sum);
  if (size < 0 || uint64_t(size) > capacityBytes ||
      pread(file.get(), &sum, sizeof sum, size) != sizeof sum)
    return nullptr;
  // A mapping could change after the check, or raise SIGBUS.
  auto bytes = WritableMemoryBuffer::getNewUninitMemBuffer(size, name);
  if (!bytes || pread(file.get(), bytes->getBufferStart(), size, 0) != size ||
      checksum(key, bytes->MemoryBuffer::getBuffer()) != sum)
    return nullptr;

  // Pruning goes by access times, which few mounts keep up to date.
  const timespec accessedNow[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  futimens(file.get(), accessedNow);
  return bytes;
}

void CacheStore::put(const CacheKey &key, StringRef bytes) const {
  const uint64_t size = bytes.size() + sizeof(CacheKey);
  if (size > capacityBytes || !isWithinFileSizeLimit(size) || errorToBool(check()))
    return;
  makePrivateFolders(entryFolder);
  const Descriptor folder = openPrivateFolder(root, entryFolder);

  const std::string name = entryName(key);
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  const std::string temporary = (name + "." + Twine(gettid()) + "." + Twine(now)).str();
  constexpr mode_t mode = S_IRUSR | S_IWUSR;
  const Descriptor file(
      openat(folder.get(), temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (file.get() < 0)
    return;

  const CacheKey sum = checksum(key, bytes);
  if (fchmod(file.get(), mode) || !writeEntry(file.get(), bytes, sum) ||
      renameat(folder.get(), temporary.c_str(), folder.get(), name.c_str()))
    unlinkat(folder.get(), temporary.c_str(), 0);
  pruneSometimes(alignTo(size, diskBlockSize), sum.low);
}

// Pruning reads the whole folder. Leaving it to chance, in proportion to the bytes added, makes it
// rare and bounds the size with no counter for processes to share.
void CacheStore::pruneSometimes(uint64_t bytesAdded, uint64_t random) const {
  const uint64_t meanBytesBetweenPrunes = capacityBytes / 64 + 1;
  if (random % meanBytesBetweenPrunes >= bytesAdded)
    return;
  CachePruningPolicy policy;
  policy.Interval = policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizeBytes = capacityBytes - capacityBytes / 8; // Room to grow until the next time.
  policy.MaxSizeFiles = divideCeil(policy.MaxSizeBytes, diskBlockSize);
  consumeError(surviveFatalErrors([&] { pruneCache(entryFolder, policy); }));
}

Error CacheStore::check() const {
  if (buildId().empty())
    return createStringError("hone was linked without a build ID");
  for (const std::string *path : {&root, &entryFolder}) {
    struct stat status;
    if (stat(path->c_str(), &status))
      return errno == ENOENT ? Error::success() : createFileError(*path, errnoAsErrorCode());
    if (!isPrivate(status))
      return createStringError("other users can write to '" + *path + "'");
  }
  return Error::success();
}

CacheStore::Usage CacheStore::usage() const {
  Usage total;
  consumeError(forEachEntry(entryFolder, [&](const sys::fs::directory_entry &entry) {
    if (ErrorOr<sys::fs::basic_file_status> status = entry.status()) {
      ++total.entries;
      total.bytes += status->getSize();
    }
    return Error::success();
  }));
  return total;
}

Error CacheStore::clear() const {
  return forEachEntry(entryFolder, [](const sys::fs::directory_entry &entry) {
    std::error_code error = sys::fs::remove(entry.path());
    return error ? createFileError(entry.path(), error) : Error::success();
  });
}

} // namespace hone::jit
