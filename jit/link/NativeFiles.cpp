#include "jit/link/NativeFiles.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = NativeInput::Kind;

template <typename Symbols>
Error forEachGlobal(Symbols symbols, function_ref<void(StringRef name, uint32_t flags)> visit) {
  for (const object::SymbolRef &symbol : symbols) {
    uint32_t flags = 0;
    StringRef name;
    if (Error error =
            joinErrors(symbol.getFlags().moveInto(flags), symbol.getName().moveInto(name)))
      return error;
    if (flags & object::SymbolRef::SF_Global)
      visit(name, flags);
  }
  return Error::success();
}

} // namespace

Error NativeFiles::read(std::vector<NativeInput> inputs) {
  for (NativeInput &input : inputs) {
    files.push_back({std::move(input), nullptr, nullptr, nullptr});
    if (NativeFile &file = files.back(); !file.input.implicit)
      if (Error error = index(file))
        return createFileError(file.input.path, std::move(error));
  }
  return Error::success();
}

Error NativeFiles::index(NativeFile &file) {
  if (Error error = errorOrToExpected(MemoryBuffer::getFile(file.input.path, /*IsText=*/false,
                                                            /*RequiresNullTerminator=*/false))
                        .moveInto(file.contents))
    return error;
  Expected<std::unique_ptr<object::Binary>> binary = object::createBinary(*file.contents);
  if (!binary)
    return binary.takeError();

  if (auto *archive = dyn_cast<object::Archive>(binary->get())) {
    for (const object::Archive::Symbol &symbol : archive->symbols()) {
      providers.try_emplace(symbol.getName(), &file);
      usesCxx |= symbol.getName().starts_with("_Z") || symbol.getName().contains("__gxx_");
    }
    return Error::success();
  }
  auto *elf = dyn_cast<object::ELFObjectFileBase>(binary->get());
  if (!elf)
    return createStringError("not an ELF file");
  if (file.is(Kind::SharedLibrary))
    return forEachGlobal(elf->getDynamicSymbolIterators(), [&](StringRef name, uint32_t flags) {
      sharedNames.insert(name);
      if (!(flags & object::SymbolRef::SF_Undefined))
        providers.try_emplace(name, &file);
    });
  return forEachGlobal(elf->symbols(), [&](StringRef name, uint32_t flags) {
    usesCxx |= name.starts_with("_Z") || name.starts_with("__gxx_");
    if (!(flags & object::SymbolRef::SF_Undefined))
      objectDefinitions.push_back(
          {name, file.input.path,
           (flags & (object::SymbolRef::SF_Weak | object::SymbolRef::SF_Common)) != 0});
  });
}

} // namespace hone::jit
