// The C API's sessions.
#include "runtime/api/Handles.h"
#include "runtime/session/Session.h"

using llvm::Error;
using llvm::Expected;
using namespace hone::runtime;

struct hone_session {
  /// Ends a call: its diagnostics go to its error, or stay here.
  hone_error *finish(Error error) {
    std::vector<Diagnostic> said = session.takeDiagnostics();
    if (!error) {
      diagnostics.emplace(std::move(said));
      return nullptr;
    }
    diagnostics.reset();
    const bool isIncomplete = error.isA<IncompleteInput>();
    hone_error *handle = toHandle(std::move(error), std::move(said));
    handle->isIncomplete = isIncomplete;
    return handle;
  }

  hone_error *finish(Expected<std::string> text, char *&result) {
    if (text)
      result = copyString(*text);
    return finish(text.takeError());
  }

  Session session;
  std::optional<DiagnosticList> diagnostics = {};
  Session::Value value = {};
};

hone_error *hone_session_new(hone_runtime *runtime, const hone_inputs *inputs,
                             hone_session **session) {
  if (!runtime || !session)
    return nullArgument();
  std::unique_ptr<hone_session> made(
      new hone_session{{runtime->shared, inputs ? Inputs(*inputs) : Inputs()}});
  if (hone_error *error = made->finish(made->session.start()))
    return error;
  *session = made.release();
  return nullptr;
}

void hone_session_delete(hone_session *session) { delete session; }

void hone_sessions_catch_signals() { hone::jit::FaultGuard::catchSignals(); }

int hone_session_interrupt(hone_session *session) {
  return session && session->session.interrupt();
}

hone_error *hone_session_evaluate(hone_session *session, const char *code, hone_value *value) {
  if (!session || !code)
    return nullArgument();
  hone_error *error = session->finish(session->session.evaluate(code).moveInto(session->value));
  if (!error && value)
    *value = {session->value.type.c_str(), session->value.text.c_str()};
  return error;
}

int hone_error_is_incomplete(const hone_error *error) { return error && error->isIncomplete; }

const hone_diagnostic *hone_session_diagnostic(const hone_session *session, size_t index) {
  return session && session->diagnostics ? session->diagnostics->at(index) : nullptr;
}

hone_error *hone_session_load(hone_session *session, const char *file) {
  return session && file ? session->finish(session->session.load(file)) : nullArgument();
}

hone_error *hone_session_undo(hone_session *session) {
  return session ? session->finish(session->session.undo()) : nullArgument();
}

hone_error *hone_session_reset(hone_session *session) {
  return session ? session->finish(session->session.reset()) : nullArgument();
}

hone_error *hone_session_type(hone_session *session, const char *expression, char **type) {
  if (!session || !expression || !type)
    return nullArgument();
  return session->finish(session->session.typeOf(expression), *type);
}

hone_error *hone_session_time(hone_session *session, const char *expression,
                              hone_round_callback *callback, void *data) {
  if (!session || !expression || !callback)
    return nullArgument();
  return session->finish(session->session.time(expression, std::bind_front(callback, data)));
}

hone_error *hone_session_complete(hone_session *session, const char *text, char **names) {
  if (!session || !text || !names)
    return nullArgument();
  Expected<std::vector<std::string>> completions = session->session.complete(text);
  if (!completions)
    return session->finish(completions.takeError());
  completions->emplace_back();
  return session->finish(llvm::join(*completions, "\n"), *names);
}

hone_error *hone_session_lookup(hone_session *session, const char *name, const char *signature,
                                void **address) {
  if (!session || !name || !address)
    return nullArgument();
  std::optional<hone::jit::Signature> parsed;
  if (signature)
    if (Error error = hone::jit::Signature::parse(signature).moveInto(parsed))
      return toHandle(std::move(error));
  return session->finish(
      session->session.lookup(name, parsed ? &*parsed : nullptr).moveInto(*address));
}

hone_error *hone_session_report(hone_session *session, hone_report_format format, char **report) {
  if (!session || !report)
    return nullArgument();
  Expected<Report> made = session->session.report();
  if (!made)
    return session->finish(made.takeError());
  return session->finish(format == HONE_REPORT_JSON ? made->toJson() : made->toText(), *report);
}

hone_error *hone_session_listing(hone_session *session, const char *name, hone_listing_kind kind,
                                 char **text) {
  if (!session || !name || !text)
    return nullArgument();
  return session->finish(
      session->session.list(name, kind == HONE_LISTING_IR ? Listing::Ir : Listing::Assembly),
      *text);
}
