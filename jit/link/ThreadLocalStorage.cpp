#include "jit/link/ThreadLocalStorage.h"

#include "jit/compile/Sources.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace hone::jit {
namespace {

passes::ThreadLocalDescriptor &descriptorOf(const Symbol &variable) {
  return *static_cast<passes::ThreadLocalDescriptor *>(variable.address);
}

} // namespace

Error ThreadLocalBlock::layOut(ArrayRef<const Symbol *> symbols, Linker &linker) {
  SmallVector<const Symbol *> initialized, zeroed;
  for (const Symbol &symbol : make_pointee_range(symbols))
    if (symbol.kind == Symbol::Kind::ThreadLocal)
      (symbol.isZero ? zeroed : initialized).push_back(&symbol);

  for (const Symbol *variable : concat<const Symbol *>(initialized, zeroed)) {
    const uint64_t offset = offsets[variable] = alignTo(block.threadLocalSize, variable->alignment);
    block.threadLocalSize = offset + std::max<uint64_t>(variable->size, 1);
    block.threadLocalAlignment = std::max(block.threadLocalAlignment, variable->alignment);
    if (variable->isZero)
      continue;
    const std::string name = variable->objectName(imageSuffix);
    Expected<std::vector<void *>> image = linker.link({}, {name});
    if (!image)
      return image.takeError();
    block.threadLocalImage.resize(offset);
    append_range(block.threadLocalImage,
                 ArrayRef(static_cast<char *>(image->front()), variable->size));
  }
  return Error::success();
}

void ThreadLocalBlock::describeOwn(const passes::ThreadLocalDescriptor &start) const {
  for (auto [variable, offset] : offsets)
    descriptorOf(*variable) = {start.module, offset,
                               start.fixedOffset ? start.fixedOffset + int64_t(offset) : 0};
}

Error describeNativeThreadLocals(ArrayRef<const Symbol *> symbols, const SymbolTable &table,
                                 const NativeFiles &native, bool librariesAreOpen) {
  for (const Symbol &symbol : make_pointee_range(symbols)) {
    if (!symbol.isThreadLocal || symbol.kind != Symbol::Kind::External)
      continue;
    const NativeFile *provider = native.providerOf(symbol.name);
    if (librariesAreOpen != (provider && provider->is(NativeInput::Kind::SharedLibrary)))
      continue;
    const void *address = findSymbol(provider ? provider->library.get() : nullptr, symbol.name);
    if (const auto descriptor = address ? describeThreadLocal(address) : std::nullopt)
      descriptorOf(symbol) = *descriptor;
    else if (symbol.isRequired)
      return createStringError(table.unitNames[symbol.unit] +
                               ": undefined thread-local variable '" + demangle(symbol.name) + "'");
  }
  return Error::success();
}

} // namespace hone::jit
