#include "jit/link/Rebind.h"

#include "llvm/Object/ELF.h"
#include "llvm/Support/Process.h"

#include <link.h>
#include <sys/mman.h>
#include <unwind.h>

using namespace llvm;

namespace hone::jit {
namespace {

/// A file that the dynamic linker has loaded.
class LoadedFile {
public:
  explicit LoadedFile(const dl_phdr_info &file)
      : base(file.dlpi_addr), segments(file.dlpi_phdr, file.dlpi_phnum) {}

  bool contains(const void *address) const { return findSegment(PT_LOAD, address); }

  /// Fills in the pointers through which it uses `name`.
  Error bind(StringRef name, void *address) const {
    for (auto [table, size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)})
      for (const Elf64_Rela &relocation :
           ArrayRef(find<Elf64_Rela>(table), findValue(size) / sizeof(Elf64_Rela)))
        if (const size_t symbol = ELF64_R_SYM(relocation.r_info); symbol && nameOf(symbol) == name)
          if (Error error = write(reinterpret_cast<uint64_t *>(base + relocation.r_offset),
                                  reinterpret_cast<uint64_t>(address)))
            return error;
    return Error::success();
  }

  /// Changes the address that its symbol table gives for `name`.
  Error redefine(StringRef name, void *address) const {
    // The table has four words, a Bloom filter, buckets, and a word for each symbol that it covers.
    const uint32_t *header = find<uint32_t>(DT_GNU_HASH);
    if (!header)
      return createStringError("the library that defines '" + name + "' has no GNU hash table");
    const uint32_t bucketCount = header[0], firstSymbol = header[1];
    const uint32_t *buckets = header + 4 + 2 * header[2], *words = buckets + bucketCount;
    for (uint32_t symbol = buckets[object::hashGnu(name) % bucketCount]; symbol; ++symbol) {
      if (nameOf(symbol) == name)
        if (Error error = write(&find<Elf64_Sym>(DT_SYMTAB)[symbol].st_value,
                                reinterpret_cast<uint64_t>(address) - base))
          return error;
      if (words[symbol - firstSymbol] & 1)
        break;
    }
    return Error::success();
  }

private:
  const Elf64_Phdr *findSegment(uint32_t type, const void *address) const {
    const auto *found = find_if(segments, [&](const Elf64_Phdr &segment) {
      return segment.p_type == type &&
             (!address || uintptr_t(address) - base - segment.p_vaddr < segment.p_memsz);
    });
    return found == segments.end() ? nullptr : found;
  }

  uint64_t findValue(int tag) const {
    if (const Elf64_Phdr *dynamic = findSegment(PT_DYNAMIC, nullptr))
      for (auto *entry = reinterpret_cast<const Elf64_Dyn *>(base + dynamic->p_vaddr); entry->d_tag;
           ++entry)
        if (entry->d_tag == tag)
          return entry->d_un.d_val;
    return 0;
  }

  template <typename Table> Table *find(int tag) const {
    // The dynamic linker adds the base to these only where it can write to them.
    const uint64_t value = findValue(tag);
    return reinterpret_cast<Table *>(value && value < base ? base + value : value);
  }

  StringRef nameOf(size_t symbol) const {
    return find<char>(DT_STRTAB) + find<Elf64_Sym>(DT_SYMTAB)[symbol].st_name;
  }

  Error write(uint64_t *word, uint64_t value) const {
    const size_t pageSize = sys::Process::getPageSizeEstimate();
    char *page = reinterpret_cast<char *>(alignDown(uintptr_t(word), pageSize));
    const uint32_t flags = findSegment(PT_LOAD, word)->p_flags;
    // Only the whole pages of that segment are protected.
    const bool isReadOnly = !(flags & PF_W) || findSegment(PT_GNU_RELRO, page + pageSize - 1);
    const int protection = PROT_READ | (flags & PF_X ? PROT_EXEC : 0);
    if (isReadOnly && mprotect(page, pageSize, protection | PROT_WRITE))
      return errorCodeToError(errnoAsErrorCode());
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
    if (isReadOnly)
      mprotect(page, pageSize, protection);
    return Error::success();
  }

  uintptr_t base;
  ArrayRef<Elf64_Phdr> segments;
};

} // namespace

Error rebind(StringRef name, void *original, void *replacement) {
  SmallVector<LoadedFile> files;
  dl_iterate_phdr(
      [](dl_phdr_info *file, size_t, void *files) {
        static_cast<SmallVector<LoadedFile> *>(files)->emplace_back(*file);
        return 0;
      },
      &files);
  // The executable comes first, so hone's lazy uses are bound before the definition changes.
  for (const LoadedFile &file : files) {
    // The unwinder allocates under a lock that a first call would need.
    const bool isHone = file.contains(reinterpret_cast<void *>(rebind)) ||
                        file.contains(reinterpret_cast<void *>(_Unwind_Backtrace));
    if (Error error = file.bind(name, isHone ? original : replacement))
      return error;
    if (Error error = file.contains(original) ? file.redefine(name, replacement) : Error::success())
      return error;
  }
  return Error::success();
}

} // namespace hone::jit
