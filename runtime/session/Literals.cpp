#include "runtime/session/Literals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

#include <charconv>
#include <sys/uio.h>
#include <unistd.h>

using namespace clang;

namespace hone::runtime {
namespace {

/// With the fewest digits that give the same number back.
template <typename Real> std::string spellShortest(const char *value) {
  Real number;
  std::memcpy(&number, value, sizeof number);
  std::array<char, 64> buffer;
  std::string text(buffer.data(),
                   std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string spellReal(const ASTContext &context, QualType type, const char *value) {
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return spellShortest<float>(value);
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return spellShortest<double>(value);
  if (type->isSpecificBuiltinType(BuiltinType::LongDouble))
    return spellShortest<long double>(value);
  const llvm::fltSemantics &format = context.getFloatTypeSemantics(type);
  SmallString<48> text;
  llvm::APFloat(format, readBits(value, 0, llvm::APFloat::getSizeInBits(format))).toString(text);
  return text.str().str();
}

/// Takes one character. A byte that isn't part of valid UTF-8 gives nothing.
std::optional<uint32_t> takeCharacter(StringRef &bytes, size_t width) {
  llvm::UTF32 code = 0;
  if (width > 1) {
    std::memcpy(&code, bytes.data(), width);
    bytes = bytes.drop_front(width);
    return code;
  }
  const llvm::UTF8 *next = bytes.bytes_begin();
  const bool isValid = llvm::convertUTF8Sequence(&next, bytes.bytes_end(), &code,
                                                 llvm::strictConversion) == llvm::conversionOK;
  bytes = bytes.drop_front(isValid ? next - bytes.bytes_begin() : 1);
  return isValid ? std::optional(code) : std::nullopt;
}

std::string escape(uint32_t code, char mark) {
  constexpr StringRef special("\0\a\b\f\n\r\t\v\\", 9), letters = "0abfnrtv\\";
  if (const size_t index = code < 0x80 ? special.find(char(code)) : StringRef::npos;
      index != StringRef::npos)
    return {'\\', letters[index]};
  if (code == uint32_t(mark))
    return {'\\', mark};
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> encoded;
  if (char *end = encoded.data();
      llvm::sys::unicode::isPrintable(code) && llvm::ConvertCodePointToUTF8(code, end))
    return {encoded.data(), end};
  return "\\x" + llvm::utohexstr(code, /*LowerCase=*/true, code < 0x100 ? 2 : 0);
}

} // namespace

bool isByte(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::UChar) ||
         type->isSpecificBuiltinType(BuiltinType::SChar);
}

llvm::APInt readBits(const char *bytes, uint64_t bitOffset, unsigned width) {
  const unsigned shift = bitOffset % 8, size = llvm::divideCeil(shift + width, 8);
  llvm::APInt bits(8 * size, 0);
  llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(bytes) + bitOffset / 8, size);
  return bits.extractBits(width, shift);
}

std::string spellAddress(const void *address) {
  return "0x" + llvm::utohexstr(reinterpret_cast<uintptr_t>(address), /*LowerCase=*/true);
}

std::string spellInteger(const ASTContext &context, QualType type, const llvm::APInt &bits) {
  const llvm::APSInt number(bits, !type->isSignedIntegerOrEnumerationType());
  if (const EnumDecl *enumeration = type->getAsEnumDecl()) {
    for (const EnumConstantDecl *constant : enumeration->enumerators())
      if (llvm::APSInt::isSameValue(constant->getInitVal(), number))
        return ((enumeration->isScoped() ? enumeration->getName() + "::" : Twine()) +
                constant->getName())
            .str();
  } else if (type->isBooleanType()) {
    return bits.isZero() ? "false" : "true";
  } else if (type->isAnyCharacterType() && !isByte(type)) {
    const uint64_t code = bits.getZExtValue();
    const size_t width = context.getTypeSizeInChars(type).getQuantity();
    return quote({reinterpret_cast<const char *>(&code), width}, width, '\'');
  }
  return toString(number, 10);
}

std::optional<std::string> spellScalar(const ASTContext &context, QualType type,
                                       const char *value) {
  if (type->isIntegralOrEnumerationType())
    return spellInteger(context, type, readBits(value, 0, context.getIntWidth(type)));
  if (type->isRealFloatingType())
    return spellReal(context, type, value);
  if (!type->isPointerType() && !type->isNullPtrType())
    return std::nullopt;
  const char *target = nullptr;
  if (type->isPointerType())
    std::memcpy(static_cast<void *>(&target), value, sizeof target);
  if (!target)
    return context.getLangOpts().CPlusPlus ? "nullptr" : "NULL";
  const QualType letter = type->getPointeeType();
  return letter->isAnyCharacterType() && !isByte(letter)
             ? spellString(context, letter, target, UINT64_MAX)
             : spellAddress(target);
}

std::string quote(StringRef bytes, size_t width, char mark) {
  std::string text(1, mark);
  const bool isCut = bytes.size() > longestString * width;
  for (bytes = bytes.take_front(longestString * width); !bytes.empty();) {
    const uint8_t first = bytes.front();
    const std::optional<uint32_t> code = takeCharacter(bytes, width);
    text += code ? escape(*code, mark) : "\\x" + llvm::utohexstr(first, /*LowerCase=*/true);
  }
  return text + mark + (isCut ? "..." : "");
}

std::string spellString(const ASTContext &context, QualType letter, const char *text,
                        uint64_t limit) {
  // The pointer may dangle, so the kernel does the reading. It stops where the memory does.
  const size_t width = context.getTypeSizeInChars(letter).getQuantity();
  std::string bytes(std::min<uint64_t>(limit, longestString + 1) * width, 0);
  const iovec local{bytes.data(), bytes.size()}, remote{const_cast<char *>(text), bytes.size()};
  const ssize_t size = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
  if (size < 0)
    return spellAddress(text);
  size_t length = 0;
  while (length + width <= size_t(size) && bytes.compare(length, width, std::string(width, 0)) != 0)
    length += width;
  return quote(StringRef(bytes).take_front(length), width, '"');
}

} // namespace hone::runtime
