// Takes down what Clang has to say.
#pragma once

#include "runtime/frontend/Unit.h"

#include "clang/Frontend/TextDiagnosticPrinter.h"

namespace hone::runtime {

/// Keeps each diagnostic both as data and as Clang would print it.
class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  DiagnosticCollector(clang::DiagnosticOptions &options, std::vector<Diagnostic> &collected)
      : printer(stream, options), collected(collected) {
    stream.enable_colors(options.ShowColors);
  }

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override {
    printer.BeginSourceFile(language, preprocessor);
  }

  void EndSourceFile() override { printer.EndSourceFile(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &original) override;

private:
  std::string text;
  llvm::raw_string_ostream stream{text};
  clang::TextDiagnosticPrinter printer;
  std::vector<Diagnostic> &collected;
};

} // namespace hone::runtime
