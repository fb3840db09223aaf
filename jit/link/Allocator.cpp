#include "jit/link/Allocator.h"

#include "jit/Threads.h"
#include "jit/link/Rebind.h"
#include "jit/link/SharedLibrary.h"

#include "llvm/ADT/DenseSet.h"

#include <dlfcn.h>
#include <mutex>
#include <sys/auxv.h>

using namespace llvm;

// hone calls libraries too. What they allocate for it mustn't come from the program, whose
// allocator may have yet to be compiled, or may not expect another thread.

namespace hone::jit {
namespace {

enum Entry {
  Malloc,
  Calloc,
  Memalign,
  AlignedAlloc,
  Valloc,
  Pvalloc,
  PosixMemalign,
  Realloc,
  Free,
  UsableSize,
  EntryCount
};

constexpr std::array<StringLiteral, EntryCount> names = {
    "malloc",  "calloc",         "memalign", "aligned_alloc", "valloc",
    "pvalloc", "posix_memalign", "realloc",  "free",          "malloc_usable_size"};

std::array<void *, EntryCount> usualFunctions, programFunctions, dispatchers;

/// The blocks that libraries have got from the usual allocator since the replacement.
class UsualBlocks {
public:
  void *add(void *block) {
    if (block) {
      markOf(block) = true;
      const std::lock_guard lock(mutex);
      blocks.insert(block);
    }
    return block;
  }

  bool remove(void *block) {
    if (!markOf(block))
      return false;
    const Uninterrupted uninterrupted;
    const std::lock_guard lock(mutex);
    return blocks.erase(block);
  }

private:
  std::atomic<bool> &markOf(void *block) { return marks[uintptr_t(block) / 16 % marks.size()]; }

  /// Spares most of the program's blocks the lock.
  std::array<std::atomic<bool>, 65521> marks{};
  std::mutex mutex;
  DenseSet<void *> blocks;
};

UsualBlocks *usualBlocks = nullptr;

template <typename Result, typename... Arguments>
Result call(Entry entry, bool isUsual, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(
      (isUsual ? usualFunctions : programFunctions)[entry])(arguments...);
}

template <Entry Kind, typename... Sizes> void *allocate(Sizes... sizes) {
  const bool isUsual = isWorkingForHone();
  void *block = call<void *>(Kind, isUsual, sizes...);
  return isUsual ? usualBlocks->add(block) : block;
}

int allocateAligned(void **block, size_t alignment, size_t size) {
  const bool isUsual = isWorkingForHone();
  const int error = call<int>(PosixMemalign, isUsual, block, alignment, size);
  if (isUsual && !error)
    usualBlocks->add(*block);
  return error;
}

void *reallocate(void *block, size_t size) {
  const bool isUsual = block ? usualBlocks->remove(block) : isWorkingForHone();
  void *moved = call<void *>(Realloc, isUsual, block, size);
  if (isUsual)
    usualBlocks->add(moved || !size ? moved : block);
  return moved;
}

void release(void *block) {
  // A block that hone can't vouch for is left alone: it may be older than the replacement.
  if (const bool isUsual = usualBlocks->remove(block); isUsual || !isWorkingForHone())
    call<void>(Free, isUsual, block);
}

size_t measure(void *block) {
  const bool isUsual = usualBlocks->remove(block);
  return call<size_t>(UsableSize, isUsual, isUsual ? usualBlocks->add(block) : block);
}

/// Otherwise there is a host, which holds memory of its own.
bool isInExecutable() {
  Dl_info own = {}, executable = {};
  dladdr(reinterpret_cast<void *>(isInExecutable), &own);
  dladdr(reinterpret_cast<void *>(getauxval(AT_PHDR)), &executable);
  return own.dli_fbase == executable.dli_fbase;
}

template <typename... Functions>
std::array<void *, EntryCount> eraseTypes(Functions *...functions) {
  return {reinterpret_cast<void *>(functions)...};
}

} // namespace

Error replaceAllocator(function_ref<void *(StringRef)> find) {
  if (usualBlocks || !isInExecutable())
    return createStringError("its host already uses another");
  for (auto [name, usual, own] : zip(names, usualFunctions, programFunctions)) {
    usual = findSymbol(nullptr, name);
    own = find(name);
    if (!own)
      own = usual;
  }
  // The second call frees what the first has returned.
  dlerror();
  dlerror();
  usualBlocks = new UsualBlocks;
  dispatchers =
      eraseTypes(allocate<Malloc, size_t>, allocate<Calloc, size_t, size_t>,
                 allocate<Memalign, size_t, size_t>, allocate<AlignedAlloc, size_t, size_t>,
                 allocate<Valloc, size_t>, allocate<Pvalloc, size_t>, allocateAligned, reallocate,
                 release, measure);
  for (auto [name, usual, dispatcher] : zip(names, usualFunctions, dispatchers))
    if (Error error = usual ? rebind(name, usual, dispatcher) : Error::success())
      return error;
  return Error::success();
}

void *beforeReplacement(void *address) {
  const auto *found = find(dispatchers, address);
  return address && found != dispatchers.end() ? usualFunctions[found - dispatchers.begin()]
                                               : address;
}

} // namespace hone::jit
