// Reads the notes of a loaded executable or shared library.
#pragma once

#include "passes/native/Format.h"

#include <algorithm>
#include <cstring>
#include <link.h>
#include <optional>

namespace hone::native {

/// Valid for as long as the file stays loaded.
class Binary {
public:
  static std::optional<Binary> containing(const void *address) {
    struct Search {
      const void *address;
      std::optional<Binary> found;
    } search{address, {}};
    dl_iterate_phdr(
        [](dl_phdr_info *file, size_t, void *untyped) {
          auto &search = *static_cast<Search *>(untyped);
          if (const Binary binary(*file); binary.contains(search.address))
            search.found = binary;
          return int(search.found.has_value());
        },
        &search);
    return search.found;
  }

  /// Empty for the executable.
  const char *path() const { return name; }
  /// An address inside it. This alone may still be asked for once it is unloaded.
  const void *identity() const { return segments.data(); }

  bool contains(const void *address) const {
    return std::ranges::any_of(segments, [&](const ElfW(Phdr) & segment) {
      return segment.p_type == PT_LOAD &&
             reinterpret_cast<uintptr_t>(address) - base - segment.p_vaddr < segment.p_memsz;
    });
  }

  template <typename Visit> void forEachDefinition(Visit visit) const {
    forEachNote<Definition>(NoteKind::Definition, visit);
  }

  /// Such an unwinder would find no way through frames that the JIT describes to the shared one.
  bool hasOwnUnwinder() const {
    bool hasOwn = false;
    forEachNote<Unwinder>(NoteKind::Unwinder,
                          [&](const Unwinder &note) { hasOwn |= contains(*note.address.get()); });
    return hasOwn;
  }

  /// Whether it may call a function that fails in a process with a second thread.
  bool changesNamespaces() const { return names("unshare") || names("setns"); }

  bool shadowsCLibrary() const {
    bool shadows = false;
    forEachNote<NoteKind>(NoteKind::Shadow, [&](NoteKind) { shadows = true; });
    return shadows;
  }

private:
  explicit Binary(const dl_phdr_info &file)
      : name(file.dlpi_name), base(file.dlpi_addr), segments(file.dlpi_phdr, file.dlpi_phnum) {}

  /// Whether a dynamic symbol has this name.
  bool names(const char *name) const {
    const char *strings = nullptr;
    size_t size = 0;
    for (const ElfW(Phdr) &segment : segments)
      for (const auto *entry = reinterpret_cast<const ElfW(Dyn) *>(base + segment.p_vaddr);
           segment.p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == DT_STRTAB) // glibc has added the base, unless the table is read-only.
          strings = reinterpret_cast<const char *>(entry->d_un.d_ptr +
                                                   (segment.p_flags & PF_W ? 0 : base));
        else if (entry->d_tag == DT_STRSZ)
          size = entry->d_un.d_val;
    for (size_t offset = 0; strings && offset < size; offset += std::strlen(strings + offset) + 1)
      if (std::strcmp(strings + offset, name) == 0)
        return true;
    return false;
  }

  template <typename Note, typename Visit> void forEachNote(NoteKind kind, Visit visit) const {
    auto padded = [](size_t size) { return (size + 3) / 4 * 4; };
    for (const ElfW(Phdr) &segment : segments) {
      if (segment.p_type != PT_NOTE || segment.p_align != 4)
        continue;
      const auto *next = reinterpret_cast<const char *>(base + segment.p_vaddr);
      for (const char *end = next + segment.p_memsz; next < end;) {
        const auto &header = *reinterpret_cast<const ElfW(Nhdr) *>(next);
        const char *owner = next + sizeof header, *contents = owner + padded(header.n_namesz);
        next = contents + padded(header.n_descsz);
        if (header.n_type == version && contents - owner == sizeof noteOwner &&
            std::memcmp(owner, noteOwner, sizeof noteOwner) == 0 &&
            *reinterpret_cast<const NoteKind *>(contents) == kind)
          visit(*reinterpret_cast<const Note *>(contents));
      }
    }
  }

  const char *name;
  uintptr_t base;
  std::span<const ElfW(Phdr)> segments;
};

/// Opens a gate for counting, or closes it, unless it is redirected.
inline void setCounting(Gate &gate, bool isCounting) {
  Gate from = isCounting ? Gate::Closed : Gate::Count, to = isCounting ? Gate::Count : Gate::Closed;
  __atomic_compare_exchange(&gate, &from, &to, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

} // namespace hone::native
