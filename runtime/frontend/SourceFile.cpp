#include "runtime/frontend/SourceFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hone::runtime {
namespace {

using Buffer = std::unique_ptr<MemoryBuffer>;

Error checkSize(uint64_t bytes, Language language) {
  const uint64_t mebibytes = language == Language::C || language == Language::Cxx ? 256 : 1024;
  if (bytes > mebibytes << 20)
    return createStringError("it is larger than the limit of " + Twine(mebibytes) + " MiB");
  return Error::success();
}

/// A pipe may never end, so the limit is checked on the way.
Expected<Buffer> readStream(sys::fs::file_t file, StringRef name, Language language) {
  constexpr size_t chunkSize = 1 << 16;
  SmallVector<char, 0> bytes;
  while (true) {
    const size_t size = bytes.size();
    bytes.resize_for_overwrite(size + chunkSize);
    Expected<size_t> count = sys::fs::readNativeFile(file, {bytes.data() + size, chunkSize});
    if (!count)
      return count.takeError();
    bytes.truncate(size + *count);
    if (*count == 0)
      return MemoryBuffer::getMemBufferCopy({bytes.data(), size}, name);
    if (Error error = checkSize(bytes.size(), language))
      return error;
  }
}

Expected<Buffer> readBytes(const SourceInput &input, StringRef name, const std::string *given) {
  if (given) {
    if (Error error = checkSize(given->size(), input.language))
      return error;
    return MemoryBuffer::getMemBufferCopy(*given, name);
  }
  if (input.name == "-")
    return readStream(sys::fs::getStdinHandle(), name, input.language);

  Expected<sys::fs::file_t> file = sys::fs::openNativeFileForRead(name);
  if (!file)
    return file.takeError();
  scope_exit closeFile([&] { std::ignore = sys::fs::closeFile(*file); });
  sys::fs::file_status status;
  if (sys::fs::status(*file, status) || !is_regular_file(status))
    return readStream(*file, name, input.language);
  if (Error error = checkSize(status.getSize(), input.language))
    return error;
  // Not mapped: bitcode is read for as long as the program runs, and may be rebuilt meanwhile.
  return errorOrToExpected(MemoryBuffer::getOpenFile(
      *file, name, status.getSize(), /*RequiresNullTerminator=*/true, /*IsVolatile=*/true));
}

Expected<Buffer> cleanText(Buffer file) {
  StringRef text = file->getBuffer();
  std::string converted;
  if (ArrayRef bytes(text.data(), text.size()); hasUTF16ByteOrderMark(bytes) &&
                                                text.size() % 2 == 0 &&
                                                convertUTF16ToUTF8String(bytes, converted))
    text = converted;
  text.consume_front("\xEF\xBB\xBF");
  if (text.take_front(1024).contains('\0'))
    return createStringError("it is not UTF-8 text");
  if (text.starts_with("#!"))
    text = text.substr(text.find_first_of("\r\n"));
  if (text.data() == file->getBufferStart())
    return file;
  return MemoryBuffer::getMemBufferCopy(text, file->getBufferIdentifier());
}

} // namespace

Expected<SourceFile> SourceFile::read(const SourceInput &input, const std::string *given) {
  const StringRef name = input.name == "-" ? "<stdin>" : StringRef(input.name);
  Language language = input.language;
  Expected<Buffer> contents = readBytes(input, name, given);
  if (contents && language == Language::IRText &&
      identify_magic((*contents)->getBuffer()) == file_magic::bitcode)
    language = Language::Bitcode;
  if (contents && language != Language::Bitcode)
    contents = cleanText(std::move(*contents));
  if (!contents)
    return createStringError("cannot read '" + name + "': " + toString(contents.takeError()));
  return SourceFile{language, std::move(*contents)};
}

} // namespace hone::runtime
