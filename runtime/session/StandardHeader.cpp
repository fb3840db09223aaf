#include "runtime/session/StandardHeader.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;

namespace hone::runtime {
namespace {

/// The command's file, or the library's.
std::string findOwnFile() {
  Dl_info information;
  link_map *image = nullptr;
  dladdr1(reinterpret_cast<void *>(findOwnFile), &information, reinterpret_cast<void **>(&image),
          RTLD_DL_LINKMAP);
  SmallString<256> path;
  std::ignore =
      sys::fs::real_path(image && *image->l_name ? image->l_name : "/proc/self/exe", path);
  return path.str().str();
}

} // namespace

std::string findStandardHeader(ArrayRef<std::string> flags) {
  // Clang accepts a macro that the header never saw, but the libraries' own are switches.
  for (size_t index = 0; index < flags.size(); ++index) {
    StringRef flag = flags[index];
    if (flag.starts_with("-nostdinc") || flag.starts_with("--sysroot"))
      return "";
    if (!flag.consume_front("-D") && !flag.consume_front("-U"))
      continue;
    const StringRef name = flag.empty() && index + 1 < flags.size() ? flags[index + 1] : flag;
    if (name.starts_with("_") || name.starts_with("NDEBUG"))
      return "";
  }
  const std::string file = findOwnFile();
  for (const char *libraries : {".", "../lib", HONE_LIBRARIES_FROM_COMMAND}) {
    SmallString<256> path = sys::path::parent_path(file);
    sys::path::append(path, libraries, "hone", "standard.pch");
    if (sys::fs::exists(path))
      return path.str().str();
  }
  return "";
}

} // namespace hone::runtime
