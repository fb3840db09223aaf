// A library that the system's dynamic linker has loaded.
#pragma once

#include "llvm/Support/Error.h"

#include <memory>

namespace hone::jit {

struct CloseLibrary {
  void operator()(void *handle) const;
};
using SharedLibrary = std::unique_ptr<void, CloseLibrary>;

/// Adds the library to the process's global scope, as if the program had been linked against it.
llvm::Expected<SharedLibrary> openLibrary(const std::string &path);

/// Looks in the whole process if `handle` is null. It leaves no error for the program's `dlerror`.
void *findSymbol(void *handle, llvm::StringRef name);

} // namespace hone::jit
