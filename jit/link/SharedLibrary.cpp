#include "jit/link/SharedLibrary.h"

#include <dlfcn.h>

using namespace llvm;

namespace hone::jit {

void CloseLibrary::operator()(void *handle) const { dlclose(handle); }

Expected<SharedLibrary> openLibrary(const std::string &path) {
  if (void *handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL))
    return SharedLibrary(handle);
  return createStringError(Twine(dlerror()));
}

void *findSymbol(void *handle, StringRef name) {
  void *address = dlsym(handle ? handle : RTLD_DEFAULT, name.str().c_str());
  if (!address)
    dlerror();
  return address;
}

} // namespace hone::jit
