#include "jit/cache/CacheKey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <array>
#include <link.h>

using namespace llvm;

namespace hone::jit {
namespace {

CacheKey hashBytes(StringRef bytes) {
  XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(bytes));
  return {hash.low64, hash.high64};
}

StringRef findBuildIdNote(const char *notes, const ElfW(Phdr) & segment) {
  const uint64_t alignment = std::max<uint64_t>(segment.p_align, 4);
  for (uint64_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
    const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(notes + offset);
    const uint64_t owner = offset + sizeof *note;
    const uint64_t contents = alignTo(owner + note->n_namesz, alignment);
    if (note->n_type == NT_GNU_BUILD_ID && StringRef(notes + owner) == ELF_NOTE_GNU)
      return {notes + contents, note->n_descsz};
    offset = alignTo(contents + note->n_descsz, alignment);
  }
  return {};
}

int findOwnBuildId(dl_phdr_info *file, size_t, void *result) {
  ArrayRef segments(file->dlpi_phdr, file->dlpi_phnum);
  const uintptr_t here = reinterpret_cast<uintptr_t>(&findOwnBuildId) - file->dlpi_addr;
  if (none_of(segments, [&](auto &segment) { return here - segment.p_vaddr < segment.p_memsz; }))
    return 0;
  auto &id = *static_cast<StringRef *>(result);
  for (const auto &segment : segments)
    if (segment.p_type == PT_NOTE && id.empty())
      id = findBuildIdNote(reinterpret_cast<char *>(file->dlpi_addr + segment.p_vaddr), segment);
  return 1;
}

} // namespace

StringRef buildId() {
  static const StringRef id = [] {
    StringRef found;
    dl_iterate_phdr(findOwnBuildId, &found);
    return found;
  }();
  return id;
}

std::string CacheKey::toHex() const {
  return utohexstr(high, /*LowerCase=*/true, 16) + utohexstr(low, /*LowerCase=*/true, 16);
}

CacheKeyBuilder::CacheKeyBuilder() : state(hashBytes(buildId())) {}

CacheKeyBuilder &CacheKeyBuilder::add(StringRef bytes) { return add(hashBytes(bytes)); }

CacheKeyBuilder &CacheKeyBuilder::add(const CacheKey &key) {
  const std::array pair = {state, key};
  state = hashBytes({reinterpret_cast<const char *>(pair.data()), sizeof pair});
  return *this;
}

} // namespace hone::jit
