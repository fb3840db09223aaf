// Sessions in hone's C++ API. session.h states lifetimes and thread safety. Include hone.hpp.
#ifndef HONE_SESSION_HPP
#define HONE_SESSION_HPP

#include "hone/hone.hpp"

namespace hone {

/// Both are empty unless the input ends in an expression without a semicolon.
struct Value {
  std::string type;
  std::string text;
};

/// C or C++ that arrives a line at a time.
class Session {
public:
  explicit Session(Runtime &runtime, const Inputs &inputs = {}) {
    hone_session *session = nullptr;
    detail::check(hone_session_new(runtime.get(), inputs.get(), &session));
    handle.reset(session);
  }

  /// Makes a crash in any session's code an error, and lets `interrupt` work.
  static void catchSignals() { hone_sessions_catch_signals(); }

  /// Returns whether code was running. Safe in a signal handler.
  bool interrupt() noexcept { return hone_session_interrupt(get()); }

  /// If the error that it throws `isIncomplete`, add the next line and call it again.
  Value evaluate(const std::string &code) {
    hone_value value{};
    detail::check(hone_session_evaluate(get(), code.c_str(), &value));
    return {value.type, value.text};
  }

  /// The warnings of the latest call.
  std::vector<Diagnostic> diagnostics() const {
    return detail::copyDiagnostics(get(), hone_session_diagnostic);
  }

  void load(const std::string &file) { detail::check(hone_session_load(get(), file.c_str())); }
  void undo() { detail::check(hone_session_undo(get())); }
  void reset() { detail::check(hone_session_reset(get())); }

  std::string typeOf(const std::string &expression) {
    char *type = nullptr;
    detail::check(hone_session_type(get(), expression.c_str(), &type));
    return detail::takeString(type);
  }

  /// `rounds(calls, seconds)` returns how many calls to make next, or 0. It must not throw.
  template <typename Rounds> void time(const std::string &expression, Rounds rounds) {
    auto callback = [](void *data, uint64_t calls, double seconds) noexcept -> uint64_t {
      return (*static_cast<Rounds *>(data))(calls, seconds);
    };
    detail::check(hone_session_time(get(), expression.c_str(), callback, &rounds));
  }

  /// The names that could replace the identifier that `text` ends in.
  std::vector<std::string> complete(const std::string &text) {
    char *lines = nullptr;
    detail::check(hone_session_complete(get(), text.c_str(), &lines));
    std::vector<std::string> names(1);
    for (char letter : detail::takeString(lines))
      letter == '\n' ? void(names.emplace_back()) : names.back().push_back(letter);
    names.pop_back();
    return names;
  }

  /// Checks the signature. Calls go to the function's latest definition.
  template <typename Signature> Signature *function(const std::string &name) {
    return reinterpret_cast<Signature *>(
        lookup(name, signatureOf(static_cast<Signature *>(nullptr)).c_str()));
  }

  template <typename T> T &variable(const std::string &name) {
    return *static_cast<T *>(lookup(name, nullptr));
  }

  std::string report(ReportFormat format = ReportFormat::Text) {
    char *text = nullptr;
    detail::check(hone_session_report(get(), static_cast<hone_report_format>(format), &text));
    return detail::takeString(text);
  }

  /// Each tier of a function, as IR or as machine code. IR needs the option "keep-ir".
  std::string ir(const std::string &name) { return listing(name, HONE_LISTING_IR); }
  std::string disassembly(const std::string &name) { return listing(name, HONE_LISTING_ASSEMBLY); }

  hone_session *get() const { return handle.get(); }

private:
  template <typename Result, typename... Parameters>
  static std::string signatureOf(Result (*)(Parameters...)) {
    return detail::signatureOf<Result, Parameters...>();
  }

  std::string listing(const std::string &name, hone_listing_kind kind) {
    char *text = nullptr;
    detail::check(hone_session_listing(get(), name.c_str(), kind, &text));
    return detail::takeString(text);
  }

  void *lookup(const std::string &name, const char *signature) {
    void *address = nullptr;
    detail::check(hone_session_lookup(get(), name.c_str(), signature, &address));
    return address;
  }

  detail::Owner<hone_session, hone_session_delete> handle;
};

} // namespace hone

#endif
