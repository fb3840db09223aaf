// Turns a user's flags into those of Clang's front end.
#pragma once

#include "runtime/Arguments.h"
#include "runtime/frontend/Unit.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace hone::runtime {

/// Asks the driver, which knows this system's headers and defaults. Null if it refuses the flags.
std::shared_ptr<clang::CompilerInvocation>
createInvocation(llvm::StringRef file, Language language, llvm::ArrayRef<std::string> flags,
                 const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files,
                 std::vector<Diagnostic> &collected);

} // namespace hone::runtime
