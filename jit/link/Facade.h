// Tells the system's dynamic linker about a program that it didn't load.
#pragma once

#include "jit/link/SharedLibrary.h"
#include "passes/ThreadLocals.h"

namespace hone::jit {

/// The contents of a shared library with no code. Through one, native libraries find the program's
/// symbols, and the C library creates and frees its thread-local storage.
struct FacadeContents {
  struct Export {
    std::string name;
    /// An address, or an offset into the thread-local block.
    uint64_t value;
    bool isThreadLocal;
  };
  std::vector<Export> exports;
  /// The start of the thread-local block. The rest of it is zero.
  std::vector<char> threadLocalImage;
  uint64_t threadLocalSize = 0;
  llvm::Align threadLocalAlignment;
};

struct Facade {
  SharedLibrary library;
  /// Describes the start of the thread-local block.
  passes::ThreadLocalDescriptor threadLocals;
};

llvm::Expected<Facade> openFacade(const FacadeContents &contents);

/// Describes a native library's thread-local variable, given its address in the calling thread.
std::optional<passes::ThreadLocalDescriptor> describeThreadLocal(const void *address);

} // namespace hone::jit
