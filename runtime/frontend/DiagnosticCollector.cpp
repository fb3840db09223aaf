#include "runtime/frontend/DiagnosticCollector.h"

#include "clang/Basic/SourceManager.h"

using namespace llvm;

namespace hone::runtime {

void DiagnosticCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                           const clang::Diagnostic &original) {
  DiagnosticConsumer::HandleDiagnostic(level, original);
  Diagnostic &result = collected.emplace_back();
  result.severity = level >= clang::DiagnosticsEngine::Error     ? HONE_SEVERITY_ERROR
                    : level == clang::DiagnosticsEngine::Warning ? HONE_SEVERITY_WARNING
                                                                 : HONE_SEVERITY_NOTE;
  SmallString<128> message;
  original.FormatDiagnostic(message);
  result.message = message.str();
  clang::PresumedLoc place;
  if (original.getLocation().isValid())
    place = original.getSourceManager().getPresumedLoc(original.getLocation());
  if (place.isValid()) {
    result.file = place.getFilename();
    result.line = place.getLine();
    result.column = place.getColumn();
  }
  printer.setPrefix(place.isValid() ? "" : "hone");
  printer.HandleDiagnostic(level, original);
  result.text = std::exchange(text, {});
}

} // namespace hone::runtime
