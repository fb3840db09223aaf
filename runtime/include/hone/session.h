/* Sessions in hone's C API: C or C++ that arrives a line at a time. Include hone.h.
 *
 * One thread at a time may use a session, and the code that it runs may not. Only
 * hone_session_interrupt is thread-safe. Code runs on the calling thread, on a stack of the
 * session's. An input that fails leaves no definition behind, and the session goes on. */
#ifndef HONE_SESSION_H
#define HONE_SESSION_H

#include "hone/hone.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hone_session hone_session;

/* `inputs`, which may be NULL, has flags and files to load. The language is C++, or C after "-x c"
 * or if the only sources are C. The caller owns `*session`, which keeps the runtime alive. */
HONE_API hone_error *hone_session_new(hone_runtime *runtime, const hone_inputs *inputs,
                                      hone_session **session);

/* Runs the destructors and frees the code, which no thread may still be running. NULL is allowed.
 */
HONE_API void hone_session_delete(hone_session *session);

/* Installs handlers for SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP and SIGURG, for good.
 * With them, a crash in any session's code is an error, and hone_session_interrupt works. A thread
 * other than the main one that crashes in such code is ended. Other signals go to the earlier
 * handlers. It is thread-safe. */
HONE_API void hone_sessions_catch_signals(void);

/* Makes the code that the session is running fail. Returns 0 if there is none, or for NULL. It is
 * safe in a signal handler. */
HONE_API int hone_session_interrupt(hone_session *session);

/* The strings belong to the session, and last until its next call. */
typedef struct hone_value {
  const char *type; /* Empty unless the input ends in an expression without a semicolon. */
  const char *text; /* Empty if there is no type, or it is void. */
} hone_value;

/* Compiles and runs declarations, statements and directives. `value` may be NULL. */
HONE_API hone_error *hone_session_evaluate(hone_session *session, const char *code,
                                           hone_value *value);

/* Whether the only fault of the code is that it ends too soon. Then add the next line to it, and
 * evaluate the whole again. 0 for NULL. */
HONE_API int hone_error_is_incomplete(const hone_error *error);

/* A warning or note from the latest call that succeeded, counting from 0. It lasts until the next
 * call. NULL past the last, or for NULL. */
HONE_API const hone_diagnostic *hone_session_diagnostic(const hone_session *session, size_t index);

/* Loads source, IR, bitcode, an object, an archive or a shared library, or the library "-lNAME". */
HONE_API hone_error *hone_session_load(hone_session *session, const char *file);

/* Takes back the latest input that declared something, or file of source or IR, and destroys its
 * variables. What it replaced comes back. */
HONE_API hone_error *hone_session_undo(hone_session *session);

/* Runs the destructors, and starts again from the session's inputs when it is next used. The error
 * is that of a destructor. Old code stays in memory until the session is deleted. */
HONE_API hone_error *hone_session_reset(hone_session *session);

/* Gives an expression's type, without running it. The caller owns `*type`. */
HONE_API hone_error *hone_session_type(hone_session *session, const char *expression, char **type);

/* Is told how long some calls took. Returns how many to make next, or 0 to stop. */
typedef uint64_t hone_round_callback(void *data, uint64_t calls, double seconds);

/* Compiles an expression or a statement, calls it once, and then as often as `callback` says.
 * `data` may be NULL. */
HONE_API hone_error *hone_session_time(hone_session *session, const char *expression,
                                       hone_round_callback *callback, void *data);

/* Gives the names that could replace the identifier that `text` ends in, in order, each followed by
 * a newline. After ".", "->" or "::" they are members. The caller owns `*names`. */
HONE_API hone_error *hone_session_complete(hone_session *session, const char *text, char **names);

/* As hone_module_lookup_function, or as hone_module_lookup if `signature` is NULL. Any thread may
 * call a function, whose address leads to its latest definition until the session is reset. No
 * fault is caught on the calling thread's behalf. */
HONE_API hone_error *hone_session_lookup(hone_session *session, const char *name,
                                         const char *signature, void **address);

/* As hone_module_report. The caller owns `*report`. */
HONE_API hone_error *hone_session_report(hone_session *session, hone_report_format format,
                                         char **report);

/* As hone_module_listing. The caller owns `*text`. */
HONE_API hone_error *hone_session_listing(hone_session *session, const char *name,
                                          hone_listing_kind kind, char **text);

#ifdef __cplusplus
}
#endif

#endif
