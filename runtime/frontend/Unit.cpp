#include "runtime/frontend/Unit.h"

using namespace llvm;

namespace hone::runtime {

std::optional<std::string> describeFirstError(ArrayRef<Diagnostic> diagnostics, StringRef file) {
  for (const Diagnostic &diagnostic : diagnostics) {
    if (diagnostic.severity != HONE_SEVERITY_ERROR)
      continue;
    std::string place = diagnostic.file.empty() ? file.str() : diagnostic.file;
    if (diagnostic.line)
      place += (":" + Twine(diagnostic.line) + ":" + Twine(diagnostic.column)).str();
    return place + ": " + diagnostic.message;
  }
  return std::nullopt;
}

} // namespace hone::runtime
