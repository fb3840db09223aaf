// Errors and diagnostics in hone's C++ API. Include hone.hpp.
#ifndef HONE_ERROR_HPP
#define HONE_ERROR_HPP

#include "hone/hone.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace hone {

enum class Severity {
  Note = HONE_SEVERITY_NOTE,
  Warning = HONE_SEVERITY_WARNING,
  Error = HONE_SEVERITY_ERROR
};

struct Diagnostic {
  Severity severity;
  std::string file;
  unsigned line;
  unsigned column;
  std::string message;
  /// As a compiler prints it.
  std::string text;
};

namespace detail {

template <auto destroy> struct Deleter {
  template <typename T> void operator()(T *object) const { destroy(object); }
};

template <typename T, auto destroy> using Owner = std::unique_ptr<T, Deleter<destroy>>;

template <typename T>
std::vector<Diagnostic> copyDiagnostics(const T *owner,
                                        const hone_diagnostic *(*get)(const T *, size_t)) {
  std::vector<Diagnostic> copies;
  while (const hone_diagnostic *next = get(owner, copies.size()))
    copies.push_back({static_cast<Severity>(next->severity), next->file, next->line, next->column,
                      next->message, next->text});
  return copies;
}

} // namespace detail

class Error : public std::runtime_error {
public:
  /// Takes ownership of `error`.
  explicit Error(hone_error *error)
      : std::runtime_error(hone_error_message(error)), handle(error, hone_error_delete) {}

  /// What the compiler said, if a load failed.
  std::vector<Diagnostic> diagnostics() const {
    return detail::copyDiagnostics(handle.get(), hone_error_diagnostic);
  }

  /// Whether a session's input is sound so far, but has to go on.
  bool isIncomplete() const { return hone_error_is_incomplete(handle.get()); }

private:
  std::shared_ptr<hone_error> handle;
};

namespace detail {

inline void check(hone_error *error) {
  if (error)
    throw Error(error);
}

} // namespace detail

} // namespace hone

#endif
