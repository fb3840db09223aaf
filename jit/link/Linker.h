// Links one library's objects, in an LLJIT of its own.
#pragma once

#include "jit/link/Arena.h"
#include "jit/link/LinkRecorder.h"
#include "jit/link/NativeFiles.h"

#include <mutex>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace hone::jit {

/// A name is sought among the program's own symbols, the user's libraries in their order, the
/// process, and then the compiler's archives. All members are thread-safe.
class Linker {
public:
  struct Hooks {
    /// The address of a symbol that the program or its host defines, or null.
    std::function<void *(llvm::StringRef)> findOwn;
    /// The address to use for a symbol that nothing defines, or null to fail.
    std::function<void *(llvm::StringRef)> findSubstitute;
    /// Runs code that needs the dynamic linker's lock, on a thread that can't deadlock on it.
    std::function<void(llvm::function_ref<void()>)> withDynamicLinker;
    /// Whether a name that no input defines may be sought in the process.
    std::function<bool(llvm::StringRef)> mayUseProcess;
  };

  static llvm::Expected<std::unique_ptr<Linker>>
  create(Arena &arena, NativeFiles &native, const llvm::DataLayout &dataLayout, Hooks hooks);
  ~Linker();

  /// Makes these addresses win over weak definitions in native code.
  llvm::Error define(llvm::ArrayRef<std::pair<llvm::StringRef, void *>> symbols);

  /// Links the objects, which may refer to each other, and returns the addresses of `names`.
  /// If there are names, only the objects that those lead to are linked.
  llvm::Expected<std::vector<void *>> link(llvm::ArrayRef<llvm::MemoryBufferRef> objects,
                                           llvm::ArrayRef<llvm::StringRef> names);

  /// Null for a name that nothing defines. This links the archive members that it needs.
  llvm::Expected<std::vector<void *>> find(llvm::ArrayRef<llvm::StringRef> names);

  /// Opens the user's new shared libraries, on this thread, and completes the references to them.
  /// Their constructors may call the program, so link its data first.
  llvm::Error openLibraries();

  /// Whether `name` belongs to a library that `openLibraries` has yet to open.
  bool isLate(llvm::StringRef name) const;

  /// Those that were linked since the last call, in the order in which they are to run.
  std::vector<void *> takeConstructors();
  std::vector<void *> takeDestructors();

private:
  Linker(Arena &arena, NativeFiles &native, Hooks hooks);
  llvm::Error search(llvm::orc::LookupState &state, const llvm::orc::SymbolLookupSet &symbols);
  llvm::Error substitute(llvm::orc::LookupState &, const llvm::orc::SymbolLookupSet &symbols);
  llvm::Error searchArchive(NativeFile &archive, llvm::orc::LookupState &state,
                            const llvm::orc::SymbolLookupSet &symbols);
  llvm::Expected<std::vector<void *>> lookUp(llvm::ArrayRef<llvm::StringRef> names,
                                             llvm::orc::SymbolLookupFlags flags,
                                             llvm::orc::SymbolNameSet triggers = {});

  Arena &arena;
  NativeFiles &native;
  Hooks hooks;
  std::atomic<bool> librariesWanted = false;

  std::mutex mutex;
  std::shared_ptr<LinkRecorder> recorder;
  std::unique_ptr<llvm::orc::LLJIT> jit;
  std::vector<std::string> linkOrder;
  /// What the current link has reported, since a failed lookup gives only its consequences.
  std::string causes;
  /// The names that nothing defines, which are not worth seeking again.
  llvm::StringSet<> absent;
};

} // namespace hone::jit
