// Compiles C and C++ with Clang, in this process.
#pragma once

#include "runtime/frontend/SourceFile.h"
#include "runtime/frontend/Unit.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace hone::runtime {

struct ClangResult {
  Unit unit;
  /// Whether the source expanded `__TIME__` or one of its kin.
  bool dependsOnTime = false;
};

/// Gives the IR that `clang -O2` starts from, before any pass has run. Every file but `source`
/// itself is found and read through `files`. It needs a stack of 8 MiB or more.
ClangResult compileWithClang(const SourceFile &source, llvm::ArrayRef<std::string> flags,
                             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                             bool leakMemory);

} // namespace hone::runtime
