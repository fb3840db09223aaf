// The C API's errors, diagnostics and strings.
#include "runtime/api/Handles.h"

#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace hone::runtime {

DiagnosticList::DiagnosticList(std::vector<Diagnostic> diagnostics)
    : owned(std::move(diagnostics)) {
  for (const auto &[severity, file, line, column, message, text] : owned)
    views.push_back({severity, file.c_str(), line, column, message.c_str(), text.c_str()});
}

hone_error *toHandle(Error error, std::vector<Diagnostic> diagnostics) {
  if (!error)
    return nullptr;
  return new hone_error{toString(std::move(error)), DiagnosticList(std::move(diagnostics))};
}

hone_error *nullArgument(const char *function) {
  return toHandle(createStringError(Twine(function) + " was given a null argument"));
}

char *copyString(const std::string &string) {
  char *copy = new char[string.size() + 1];
  std::copy_n(string.c_str(), string.size() + 1, copy);
  return copy;
}

} // namespace hone::runtime

const char *hone_version() { return HONE_VERSION " (LLVM " LLVM_VERSION_STRING ")"; }

void hone_string_delete(char *string) { delete[] string; }

const char *hone_error_message(const hone_error *error) {
  return error ? error->message.c_str() : "";
}

const hone_diagnostic *hone_error_diagnostic(const hone_error *error, size_t index) {
  return error ? error->diagnostics.at(index) : nullptr;
}

void hone_error_delete(hone_error *error) { delete error; }
