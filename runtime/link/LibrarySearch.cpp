#include "runtime/link/LibrarySearch.h"

#include "runtime/link/LinkerScript.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"

#include <cstdlib>

using namespace llvm;

namespace hone::runtime {
namespace {

using Kind = jit::NativeInput::Kind;

/// The folder of libgcc.a. Clang's driver can find it, but takes as long as a small program's whole
/// run. So this is the one that hone was built with or, failing that, the newest beside it.
std::string findGccFolder() {
  if (sys::fs::exists(HONE_GCC_LIBRARY_DIR "/libgcc.a"))
    return HONE_GCC_LIBRARY_DIR;
  std::string folder = HONE_GCC_LIBRARY_DIR;
  VersionTuple newest;
  std::error_code error;
  for (sys::fs::directory_iterator entry(sys::path::parent_path(HONE_GCC_LIBRARY_DIR), error), end;
       !error && entry != end; entry.increment(error)) {
    VersionTuple version;
    if (!version.tryParse(sys::path::filename(entry->path())) && version > newest &&
        sys::fs::exists(entry->path() + "/libgcc.a"))
      std::tie(newest, folder) = std::pair(version, entry->path());
  }
  return folder;
}

std::vector<std::string> searchFolders(const Arguments &arguments) {
  std::vector<std::string> folders = arguments.libraryFolders;
  folders.push_back(findGccFolder());
  append_values(folders, "/lib/" HONE_MULTIARCH, "/usr/lib/" HONE_MULTIARCH, "/lib64", "/usr/lib64",
                "/lib", "/usr/lib");
  for (StringRef folder : split(secure_getenv("LIBRARY_PATH"), ':'))
    if (!folder.empty())
      folders.push_back(folder.str());
  append_values(folders, "/usr/local/lib/" HONE_MULTIARCH, "/usr/local/lib", HONE_LLVM_LIBRARY_DIR);
  return folders;
}

class LibrarySearch {
public:
  explicit LibrarySearch(std::vector<std::string> folders) : folders(std::move(folders)) {}

  Error add(const LinkInput &input);

  /// A program that needs nothing from such a file must run without it.
  void addIfPresent(Kind kind, const std::string &fileName) {
    if (std::optional<std::string> path = find({fileName}); path && isNew(*path))
      found.push_back({kind, *path, /*implicit=*/true});
  }

  std::vector<jit::NativeInput> found;

private:
  std::optional<std::string> find(ArrayRef<std::string> fileNames) const;
  bool isNew(const std::string &path);
  Error addLibrary(StringRef name, bool onlyStatic);
  Error addFile(StringRef name);
  Error addContents(const std::string &path);
  Error addScript(const std::string &path);

  std::vector<std::string> folders;
  DenseSet<sys::fs::UniqueID> seen;
};

/// The program may change directory before an archive is first needed.
std::string absolute(const Twine &name) {
  SmallString<256> path;
  name.toVector(path);
  std::ignore = sys::fs::make_absolute(path);
  sys::path::remove_dots(path);
  return std::string(path);
}

std::optional<std::string> LibrarySearch::find(ArrayRef<std::string> fileNames) const {
  for (const std::string &folder : folders)
    for (const std::string &fileName : fileNames)
      if (std::string path = absolute(Twine(folder) + "/" + fileName); sys::fs::exists(path))
        return path;
  return std::nullopt;
}

bool LibrarySearch::isNew(const std::string &path) {
  sys::fs::UniqueID id;
  return sys::fs::getUniqueID(path, id) || seen.insert(id).second;
}

Error LibrarySearch::add(const LinkInput &input) {
  if (input.kind == LinkInput::Kind::File)
    return addFile(input.name);
  return addLibrary(input.name, input.kind == LinkInput::Kind::StaticLibrary);
}

Error LibrarySearch::addLibrary(StringRef name, bool onlyStatic) {
  SmallVector<std::string, 2> fileNames;
  if (name.starts_with(":")) {
    fileNames.push_back(name.drop_front().str());
  } else {
    if (!onlyStatic)
      fileNames.push_back(("lib" + name + ".so").str());
    fileNames.push_back(("lib" + name + ".a").str());
  }
  if (std::optional<std::string> path = find(fileNames))
    return addFile(*path);
  return createStringError("cannot find -l" + name + ": no library folder has " +
                           join(fileNames, " or "));
}

Error LibrarySearch::addFile(StringRef name) {
  const std::string path = absolute(name);
  // This also ends scripts that name each other.
  if (!isNew(path))
    return Error::success();
  if (Error error = addContents(path))
    return createStringError("cannot load '" + name + "': " + toString(std::move(error)));
  return Error::success();
}

Error LibrarySearch::addContents(const std::string &path) {
  sys::fs::file_status status;
  if (std::error_code error = sys::fs::status(path, status))
    return errorCodeToError(error);
  if (is_directory(status))
    return errorCodeToError(make_error_code(std::errc::is_a_directory));
  file_magic magic;
  if (is_regular_file(status))
    if (std::error_code error = identify_magic(path, magic))
      return errorCodeToError(error);

  constexpr uint64_t largestScript = 1 << 20;
  if (magic == file_magic::elf_relocatable)
    found.push_back({Kind::Object, path});
  else if (magic == file_magic::archive)
    found.push_back({Kind::Archive, path});
  else if (magic == file_magic::elf_shared_object)
    found.push_back({Kind::SharedLibrary, path});
  else if (is_contained<StringRef>({".so", ".a", ".o", ".ld"}, sys::path::extension(path)) &&
           is_regular_file(status) && status.getSize() <= largestScript)
    return addScript(path);
  else
    return createStringError("it is not an object file or a library; if it is source, put -x c, "
                             "-x c++ or -x ir before it");
  return Error::success();
}

Error LibrarySearch::addScript(const std::string &path) {
  auto script = MemoryBuffer::getFile(path);
  if (!script)
    return errorCodeToError(script.getError());
  Expected<std::vector<StringRef>> names = parseLinkerScript((*script)->getBuffer());
  if (!names)
    return names.takeError();
  auto locate = [&](StringRef name) {
    if (sys::path::is_absolute(name))
      return name.str();
    std::string sibling = (sys::path::parent_path(path) + "/" + name).str();
    if (sys::fs::exists(sibling))
      return sibling;
    return sys::fs::exists(name) ? name.str() : find({name.str()}).value_or(name.str());
  };
  for (StringRef name : *names)
    if (Error error = name.starts_with("-l") ? addLibrary(name.drop_front(2), /*onlyStatic=*/false)
                                             : addFile(locate(name)))
      return error;
  return Error::success();
}

} // namespace

Expected<std::vector<jit::NativeInput>> findNativeInputs(const Arguments &arguments) {
  LibrarySearch search(searchFolders(arguments));
  for (const LinkInput &input : arguments.linkInputs)
    if (Error error = search.add(input))
      return error;
  if (arguments.openMp)
    if (Error error = search.add({LinkInput::Kind::Library, "omp"}))
      return error;
  if (arguments.uses(Language::Cxx))
    search.addIfPresent(Kind::SharedLibrary, "libstdc++.so.6");
  search.addIfPresent(Kind::SharedLibrary, "libm.so.6");
  search.addIfPresent(Kind::Archive, "libgcc.a");
  search.addIfPresent(Kind::SharedLibrary, "libgcc_s.so.1");
  search.addIfPresent(Kind::Archive, "libc_nonshared.a");
  return std::move(search.found);
}

} // namespace hone::runtime
