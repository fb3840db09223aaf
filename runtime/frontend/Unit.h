// What the front end makes of one file.
#pragma once

#include "hone/hone.h"

#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hone::runtime {

/// Owns what a `hone_diagnostic` points to.
struct Diagnostic {
  hone_severity severity = HONE_SEVERITY_ERROR;
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string message;
  std::string text;
};

/// With its place, which is `file` if it has none.
std::optional<std::string> describeFirstError(llvm::ArrayRef<Diagnostic> diagnostics,
                                              llvm::StringRef file);

struct Unit {
  /// Named as the user named the file. Null if the diagnostics have an error.
  std::unique_ptr<llvm::MemoryBuffer> bitcode;
  std::vector<Diagnostic> diagnostics;
  bool cached = false;
};

} // namespace hone::runtime
