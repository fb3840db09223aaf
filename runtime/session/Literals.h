// Spells numbers, characters and strings in memory as source code would.
#pragma once

#include "clang/AST/ASTContext.h"

namespace hone::runtime {

/// In characters. A longer string is cut short.
inline constexpr size_t longestString = 10'000;

/// Whether it is `signed char` or `unsigned char`, which more often hold numbers than text.
bool isByte(clang::QualType type);

llvm::APInt readBits(const char *bytes, uint64_t bitOffset, unsigned width);

std::string spellAddress(const void *address);
/// Of an integer, a character, a `bool` or an enumeration.
std::string spellInteger(const clang::ASTContext &context, clang::QualType type,
                         const llvm::APInt &bits);
/// Nothing if `type` isn't a number or a pointer.
std::optional<std::string> spellScalar(const clang::ASTContext &context, clang::QualType type,
                                       const char *value);

/// Puts quotes around characters that are `width` bytes each, and escapes what isn't printable.
std::string quote(llvm::StringRef bytes, size_t width, char mark);
/// Reads up to a null character, or `limit` characters. Gives the address if it can't be read.
std::string spellString(const clang::ASTContext &context, clang::QualType letter, const char *text,
                        uint64_t limit);

} // namespace hone::runtime
