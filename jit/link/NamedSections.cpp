#include "jit/link/NamedSections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace hone::jit {

bool hasBoundSymbols(StringRef section) {
  return !section.empty() && !isDigit(section.front()) &&
         all_of(section, [](char letter) { return isAlnum(letter) || letter == '_'; });
}

Error NamedSections::plan(ArrayRef<MemoryBufferRef> objects, Arena &arena) {
  struct Layout {
    StringMap<uint64_t> offsets;
    uint64_t size = 0;
    Align alignment;
  };
  StringMap<Layout> layouts;
  for (MemoryBufferRef buffer : objects) {
    auto object = object::ObjectFile::createObjectFile(buffer);
    if (!object)
      return createFileError(buffer.getBufferIdentifier(), object.takeError());
    for (const object::SectionRef &part : (*object)->sections()) {
      const StringRef name = expectedToOptional(part.getName()).value_or("");
      if (!hasBoundSymbols(name) || !part.isData())
        continue;
      Layout &layout = layouts[name];
      layout.alignment = std::max(layout.alignment, part.getAlignment());
      layout.size = alignTo(layout.size, part.getAlignment());
      layout.offsets.try_emplace(buffer.getBufferIdentifier(), layout.size);
      layout.size += part.getSize();
    }
  }
  for (const auto &[name, layout] : layouts) {
    if (layout.offsets.size() < 2)
      continue;
    Expected<char *> start = arena.allocateData(layout.size, layout.alignment);
    if (!start)
      return start.takeError();
    Section &section = sections[name];
    section.range = {orc::ExecutorAddr::fromPtr(*start), layout.size};
    for (const auto &[object, offset] : layout.offsets)
      section.parts[object] = *start + offset;
  }
  return Error::success();
}

Error NamedSections::gather(jitlink::LinkGraph &graph) {
  for (jitlink::Section &part : graph.sections()) {
    if (!hasBoundSymbols(part.getName()) || part.empty())
      continue;
    const auto [entry, isNew] = sections.try_emplace(part.getName());
    Section &section = entry->second;
    char *next = section.parts.lookup(graph.getName());
    if (isNew)
      section.range = jitlink::SectionRange(part).getRange();
    section.isScattered |= !isNew && !next;
    if (!next)
      continue;
    SmallVector<jitlink::Block *> blocks(part.blocks());
    sort(blocks, [](auto *left, auto *right) { return left->getAddress() < right->getAddress(); });
    for (jitlink::Block *block : blocks) {
      next = reinterpret_cast<char *>(alignAddr(next, Align(block->getAlignment())));
      copy(block->getContent(), next);
      block->setAddress(orc::ExecutorAddr::fromPtr(next));
      block->setMutableContent({next, block->getSize()});
      next += block->getSize();
    }
  }
  for (const auto &[name, section] : sections)
    if (section.isScattered && section.isWalked)
      return createStringError("section '" + name + "' can't be kept in one piece, since code or " +
                               "an archive's member adds to it");
  return Error::success();
}

void *NamedSections::findBound(StringRef symbol) {
  const bool isStart = symbol.consume_front("__start_");
  const auto found =
      isStart || symbol.consume_front("__stop_") ? sections.find(symbol) : sections.end();
  if (found == sections.end() || found->second.isScattered)
    return nullptr;
  found->second.isWalked = true;
  return (isStart ? found->second.range.Start : found->second.range.End).toPtr<void *>();
}

} // namespace hone::jit
