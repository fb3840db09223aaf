// The objects, archives and shared libraries that a program is linked against.
#pragma once

#include "jit/Options.h"
#include "jit/link/SharedLibrary.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"

#include <deque>

namespace hone::jit {

struct NativeFile {
  NativeInput input;
  /// Of an object or an archive.
  std::unique_ptr<llvm::MemoryBuffer> contents;
  /// Of an archive, once something has been wanted from it.
  std::unique_ptr<llvm::orc::StaticLibraryDefinitionGenerator> members;
  /// Of a shared library, once it is open.
  SharedLibrary library;
  /// Whether the process had loaded that library already.
  bool yieldsToProcess = false;

  bool is(NativeInput::Kind kind) const { return input.kind == kind; }
};

/// Knows which file defines what. It loads nothing.
class NativeFiles {
public:
  struct Definition {
    llvm::StringRef name;
    llvm::StringRef path;
    bool isWeak;
  };

  /// Appends to the files that it has.
  llvm::Error read(std::vector<NativeInput> inputs);

  /// The first of the user's archives and shared libraries that defines `name`, or null.
  NativeFile *providerOf(llvm::StringRef name) const { return providers.lookup(name); }

  /// Notes that the program defines `name` itself.
  void override(llvm::StringRef name) { providers.erase(name); }

  std::deque<NativeFile> files;
  /// The global symbols of the objects.
  std::vector<Definition> objectDefinitions;
  /// The names that the user's shared libraries use or define. The program's own come first there.
  llvm::StringSet<> sharedNames;
  /// Whether any file uses a mangled C++ name.
  bool usesCxx = false;

private:
  llvm::Error index(NativeFile &file);

  llvm::StringMap<NativeFile *> providers;
};

} // namespace hone::jit
