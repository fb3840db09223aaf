// Writes the ELF notes of passes/native/Format.h.
#pragma once

#include "passes/native/Format.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

#include <variant>

namespace hone::passes {

/// For zeroed variables too, which a huge array of the program's could put out of reach.
inline constexpr llvm::StringLiteral dataSection = ".data.hone";

/// The 32-bit distance to `target` from the place `offset` bytes into `base`.
llvm::Constant *distanceTo(llvm::Constant &target, llvm::Constant &base, int64_t offset);

/// Makes the linker keep `note` if and only if it keeps `owner`.
void tieNote(llvm::GlobalVariable &note, llvm::GlobalObject &owner);

/// A constant that is made of 32-bit words.
class Words {
public:
  void add(uint32_t value) { words.emplace_back(value); }
  /// Adds a `native::Offset`.
  void add(llvm::Constant &target) { words.emplace_back(&target); }

  llvm::GlobalVariable &define(llvm::Module &module, llvm::StringRef name) const;

  llvm::GlobalVariable &defineNote(native::NoteKind kind, llvm::GlobalObject &owner) const;

private:
  llvm::SmallVector<std::variant<uint32_t, llvm::Constant *>, 32> words;
};

} // namespace hone::passes
