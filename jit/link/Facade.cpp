#include "jit/link/Facade.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace hone::jit {
namespace {

/// The header of the file that holds this code, which the linker defines.
extern "C" const Elf64_Ehdr __ehdr_start; // NOLINT(bugprone-reserved-identifier)

#if defined(__x86_64__)
constexpr uint32_t moduleRelocation = R_X86_64_DTPMOD64, offsetRelocation = R_X86_64_TPOFF64;
#endif

/// The System V ABI's hash of a symbol's name. LLVM's header for it clashes with <link.h>.
uint32_t hashName(StringRef name) {
  uint32_t hash = 0;
  for (uint8_t byte : name.bytes()) {
    hash = (hash << 4) + byte;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

/// An ELF file that is loaded whole, so that an offset in it is also an address.
class Image {
public:
  /// The descriptor that the dynamic linker fills in follows the headers.
  static constexpr size_t segmentCount = 4;
  static constexpr size_t descriptorOffset = sizeof(Elf64_Ehdr) + segmentCount * sizeof(Elf64_Phdr);

  Image(const FacadeContents &contents, bool fixedOffset)
      : bytes(descriptorOffset + sizeof(passes::ThreadLocalDescriptor)) {
    addSymbols(contents.exports);
    Elf64_Phdr threadLocals{};
    if (contents.threadLocalSize) {
      addRelocations(fixedOffset);
      threadLocals =
          segment(PT_TLS, append<char>(contents.threadLocalImage, contents.threadLocalAlignment),
                  contents.threadLocalImage.size(), contents.threadLocalAlignment.value());
      threadLocals.p_memsz = contents.threadLocalSize;
    }
    tags.push_back({DT_NULL, {0}});
    const uint64_t dynamic = append<Elf64_Dyn>(tags);
    writeHeaders({segment(PT_LOAD, 0, bytes.size(), sys::Process::getPageSizeEstimate()),
                  segment(PT_DYNAMIC, dynamic, tags.size() * sizeof(Elf64_Dyn), 8),
                  segment(PT_GNU_STACK, 0, 0, 16), threadLocals});
  }

  std::vector<char> bytes;

private:
  template <typename Entry> uint64_t append(ArrayRef<Entry> entries, Align alignment = Align(8)) {
    const uint64_t offset = alignTo(bytes.size(), alignment);
    bytes.resize(offset);
    const auto *data = reinterpret_cast<const char *>(entries.data());
    bytes.insert(bytes.end(), data, data + entries.size() * sizeof(Entry));
    return offset;
  }

  void tag(int64_t kind, uint64_t value) { tags.push_back({kind, {value}}); }

  static Elf64_Phdr segment(uint32_t type, uint64_t offset, uint64_t size, uint64_t alignment) {
    return {type, PF_R | PF_W, offset, offset, offset, size, size, alignment};
  }

  void addSymbols(ArrayRef<FacadeContents::Export> exports) {
    const uint32_t count = exports.size() + 1;
    std::vector<char> names(1);
    std::vector<Elf64_Sym> symbols(1);
    // Two sizes, then as many buckets as symbols, then a chain link for each symbol.
    std::vector<uint32_t> hashTable(2 + 2 * count);
    hashTable[0] = hashTable[1] = count;
    for (const FacadeContents::Export &symbol : exports) {
      uint32_t &bucket = hashTable[2 + hashName(symbol.name) % count];
      hashTable[2 + count + symbols.size()] = std::exchange(bucket, symbols.size());
      const uint8_t type = symbol.isThreadLocal ? STT_TLS : STT_NOTYPE;
      symbols.push_back({uint32_t(names.size()), uint8_t(ELF64_ST_INFO(STB_GLOBAL, type)),
                         STV_DEFAULT, uint16_t(symbol.isThreadLocal ? 1 : SHN_ABS), symbol.value,
                         0});
      append_range(names, symbol.name);
      names.push_back('\0');
    }
    tag(DT_HASH, append<uint32_t>(hashTable));
    tag(DT_SYMTAB, append<Elf64_Sym>(symbols));
    tag(DT_SYMENT, sizeof(Elf64_Sym));
    tag(DT_STRTAB, append<char>(names));
    tag(DT_STRSZ, names.size());
  }

  /// Asking for a fixed offset is what makes the dynamic linker set one aside.
  void addRelocations(bool fixedOffset) {
    using Descriptor = passes::ThreadLocalDescriptor;
    SmallVector<Elf64_Rela, 2> relocations{
        {descriptorOffset + offsetof(Descriptor, module), moduleRelocation, 0}};
    if (fixedOffset)
      relocations.push_back(
          {descriptorOffset + offsetof(Descriptor, fixedOffset), offsetRelocation, 0});
    tag(DT_RELA, append<Elf64_Rela>(relocations));
    tag(DT_RELASZ, relocations.size() * sizeof(Elf64_Rela));
    tag(DT_RELAENT, sizeof(Elf64_Rela));
  }

  void writeHeaders(const std::array<Elf64_Phdr, segmentCount> &segments) {
    Elf64_Ehdr header = __ehdr_start;
    header.e_type = ET_DYN;
    header.e_entry = header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
    header.e_phoff = sizeof header;
    header.e_phnum = segmentCount;
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(bytes.data() + sizeof header, segments.data(), sizeof segments);
  }

  std::vector<Elf64_Dyn> tags;
};

Expected<Facade> open(const Image &image) {
  const int file = memfd_create("hone", MFD_CLOEXEC);
  if (file < 0)
    return errorCodeToError(errnoAsErrorCode());
  raw_fd_ostream stream(file, /*shouldClose=*/true, /*unbuffered=*/true);
  stream.write(image.bytes.data(), image.bytes.size());
  if (const std::error_code code = stream.error()) {
    stream.clear_error();
    return errorCodeToError(code);
  }
  // The dynamic linker takes a path that it has seen for the same library, and descriptors are
  // reused. So each facade spells the path in its own way. A debugger reads it too: hence no
  // `self`.
  static std::atomic<uint64_t> serial = 1;
  std::string path = "/proc/" + std::to_string(getpid()) + "/fd/";
  if (!sys::fs::equivalent(path, "/proc/self/fd"))
    path = "/proc/self/fd/";
  for (uint64_t bits = serial++; bits; bits >>= 1)
    path += bits & 1 ? "./" : "/";
  Expected<SharedLibrary> library = openLibrary(path + std::to_string(file));
  if (!library)
    return library.takeError();

  link_map *map = nullptr;
  dlinfo(library->get(), RTLD_DI_LINKMAP, &map);
  return Facade{std::move(*library), *reinterpret_cast<const passes::ThreadLocalDescriptor *>(
                                         map->l_addr + Image::descriptorOffset)};
}

} // namespace

Expected<Facade> openFacade(const FacadeContents &contents) {
  // The C library keeps a little space at a fixed offset, which other libraries may need too.
  constexpr uint64_t fixedLimit = 1024;
  if (contents.threadLocalSize && contents.threadLocalSize <= fixedLimit)
    if (std::optional<Facade> facade = expectedToOptional(open(Image(contents, true))))
      return std::move(*facade);
  return open(Image(contents, false));
}

std::optional<passes::ThreadLocalDescriptor> describeThreadLocal(const void *address) {
  struct Search {
    uintptr_t address;
    std::optional<passes::ThreadLocalDescriptor> found;
  } search{reinterpret_cast<uintptr_t>(address), std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *opaque) -> int {
        auto &search = *static_cast<Search *>(opaque);
        const uint64_t offset =
            search.address - reinterpret_cast<uintptr_t>(library->dlpi_tls_data);
        for (const Elf64_Phdr &segment : ArrayRef(library->dlpi_phdr, library->dlpi_phnum))
          if (segment.p_type == PT_TLS && library->dlpi_tls_data && offset < segment.p_memsz)
            search.found = {library->dlpi_tls_modid, offset, 0};
        return search.found.has_value();
      },
      &search);
  return search.found;
}

} // namespace hone::jit
