#include "jit/inspect/DebugObject.h"

#include "jit/Threads.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h"
#include "llvm/Object/ELFObjectFile.h"

#include <mutex>

using namespace llvm;

// ORC defines these, for debuggers to read and to stop at.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" jit_descriptor __jit_debug_descriptor;
extern "C" void __jit_debug_register_code();
// NOLINTEND(bugprone-reserved-identifier)

namespace hone::jit {
namespace {

using File = object::ELFFile<object::ELF64LE>;

/// Guards the debugger's list. ORC's own lock covers only adding to it.
std::mutex listMutex;

DILineInfoSpecifier wholeNames() {
  return {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, DINameKind::LinkageName};
}

Error placeImports(const File &file, const File::Elf_Shdr &table, jitlink::LinkGraph &graph) {
  Expected<File::Elf_Sym_Range> symbols = file.symbols(&table);
  Expected<StringRef> names = symbols ? file.getStringTableForSymtab(table) : symbols.takeError();
  if (!names)
    return names.takeError();
  DenseMap<StringRef, uint64_t> addresses;
  auto add = [&](const jitlink::Symbol *symbol) {
    if (symbol->hasName())
      addresses[*symbol->getName()] = symbol->getAddress().getValue();
  };
  for_each(graph.absolute_symbols(), add);
  for_each(graph.external_symbols(), add);

  // They lose their names, so that a debugger doesn't take them for definitions.
  for (const File::Elf_Sym &symbol : *symbols)
    if (const auto name = expectedToOptional(symbol.getName(*names));
        name && symbol.isUndefined() && addresses.contains(*name)) {
      auto &placed = const_cast<File::Elf_Sym &>(symbol);
      placed.st_shndx = ELF::SHN_ABS;
      placed.st_value = addresses.lookup(*name);
      placed.st_name = 0;
    }
  return Error::success();
}

template <typename Read> auto readDwarf(MemoryBufferRef bytes, uint64_t address, Read read) {
  // It has been linked, so it is sound.
  const auto file = cantFail(object::ObjectFile::createELFObjectFile(bytes));
  object::SectionedAddress place{address};
  for (const object::SectionRef &section : file->sections())
    if (section.isText() && address - section.getAddress() < section.getSize())
      place.SectionIndex = section.getIndex();
  return read(*DWARFContext::create(*file, DWARFContext::ProcessDebugRelocations::Process, nullptr,
                                    "", consumeError, consumeError),
              place);
}

} // namespace

bool hasDebugInfo(jitlink::LinkGraph &graph) { return graph.findSectionByName(".debug_info"); }

DebugObject::DebugObject(MemoryBufferRef file)
    : bytes(WritableMemoryBuffer::getNewUninitMemBuffer(file.getBufferSize())) {
  copy(file.getBuffer(), bytes->getBufferStart());
}

Error DebugObject::place(jitlink::LinkGraph &graph) {
  Expected<File> file = File::create(bytes->MemoryBuffer::getBuffer());
  Expected<File::Elf_Shdr_Range> headers = file ? file->sections() : file.takeError();
  if (!headers)
    return headers.takeError();
  for (const File::Elf_Shdr &header : *headers) {
    Expected<StringRef> name = file->getSectionName(header);
    if (!name)
      return name.takeError();
    if (jitlink::Section *section = graph.findSectionByName(*name);
        section && (header.sh_flags & ELF::SHF_ALLOC))
      const_cast<File::Elf_Shdr &>(header).sh_addr =
          jitlink::SectionRange(*section).getStart().getValue();
    if (header.sh_type == ELF::SHT_SYMTAB)
      if (Error error = placeImports(*file, header, graph))
        return error;
  }
  return Error::success();
}

void DebugObject::showToDebugger() {
  using namespace orc::shared;
  const Uninterrupted uninterrupted;
  const std::lock_guard lock(listMutex);
  const auto call = cantFail(WrapperFunctionCall::Create<SPSArgList<SPSExecutorAddrRange, bool>>(
      orc::ExecutorAddr::fromPtr(llvm_orc_registerJITLoaderGDBAllocAction),
      orc::ExecutorAddrRange::fromPtrRange(bytes->getBufferStart(), bytes->getBufferEnd()),
      /*AutoRegisterCode=*/true));
  isShown = !errorToBool(call.runWithSPSRetErrorMerged());
}

DebugObject::~DebugObject() {
  if (!isShown)
    return;
  const Uninterrupted uninterrupted;
  const std::lock_guard lock(listMutex);
  jit_descriptor &list = __jit_debug_descriptor;
  jit_code_entry *entry = list.first_entry;
  while (entry->symfile_addr != bytes->getBufferStart())
    entry = entry->next_entry;
  (entry->prev_entry ? entry->prev_entry->next_entry : list.first_entry) = entry->next_entry;
  if (entry->next_entry)
    entry->next_entry->prev_entry = entry->prev_entry;
  list.relevant_entry = entry;
  list.action_flag = JIT_UNREGISTER_FN;
  __jit_debug_register_code();
  list.relevant_entry = nullptr;
  delete entry;
}

DIInliningInfo DebugObject::findFrames(uint64_t address) const {
  return readDwarf(bytes->getMemBufferRef(), address, [&](DWARFContext &dwarf, auto place) {
    return dwarf.getInliningInfoForAddress(place, wholeNames());
  });
}

DILineInfoTable DebugObject::findLines(uint64_t address, uint64_t size) const {
  return readDwarf(bytes->getMemBufferRef(), address, [&](DWARFContext &dwarf, auto place) {
    return dwarf.getLineInfoForAddressRange(place, size, wholeNames());
  });
}

} // namespace hone::jit
