// Reads the files that users give, as they save them.
#pragma once

#include "runtime/Arguments.h"

#include "llvm/Support/MemoryBuffer.h"

namespace hone::runtime {

struct SourceFile {
  /// Reads `input`, or copies `given` if the host has the file in memory.
  static llvm::Expected<SourceFile> read(const SourceInput &input, const std::string *given);

  llvm::StringRef name() const { return contents->getBufferIdentifier(); }

  /// IR is told from bitcode by its contents.
  Language language;
  /// Text is null-terminated, with no byte-order mark, and with any `#!` line left empty.
  std::unique_ptr<llvm::MemoryBuffer> contents;
};

} // namespace hone::runtime
