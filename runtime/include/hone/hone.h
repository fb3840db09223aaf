/* hone's C API. hone.hpp wraps it for C++.
 *
 * A function that can fail returns a hone_error, or NULL on success. The caller owns the error. A
 * failed call leaves its results unset. A NULL argument is an error unless the function allows it.
 * Strings and buffers are copied, so they need only last for the call.
 *
 * The library never exits, prints or installs a signal handler unless an option asks it to. */
#ifndef HONE_HONE_H
#define HONE_HONE_H

#include <stddef.h>
#include <stdint.h>

#define HONE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hone_error hone_error;
typedef struct hone_options hone_options;
typedef struct hone_inputs hone_inputs;
typedef struct hone_runtime hone_runtime;
typedef struct hone_module hone_module;
typedef struct hone_request hone_request;
typedef struct hone_specialization hone_specialization;

/* Such as "0.1.0 (LLVM 22.1.8)". The string is static. */
HONE_API const char *hone_version(void);

/* Frees a string that the library gave to the caller. NULL is allowed. */
HONE_API void hone_string_delete(char *string);

/* ---- Errors and diagnostics. They never change, so any thread may read them. ---- */

typedef enum hone_severity {
  HONE_SEVERITY_NOTE,
  HONE_SEVERITY_WARNING,
  HONE_SEVERITY_ERROR
} hone_severity;

/* A message from the compiler. It belongs to the error or module that it came from. */
typedef struct hone_diagnostic {
  hone_severity severity;
  const char *file; /* Empty if it is about no file. */
  unsigned line;    /* From 1, or 0 if unknown. So is the column. */
  unsigned column;
  const char *message;
  const char *text; /* As a compiler prints it, with the source line and a final newline. */
} hone_diagnostic;

/* The cause, which lives as long as the error. Empty for NULL. */
HONE_API const char *hone_error_message(const hone_error *error);

/* A diagnostic of the load that failed, counting from 0. NULL past the last, or for NULL. */
HONE_API const hone_diagnostic *hone_error_diagnostic(const hone_error *error, size_t index);

/* NULL is allowed. */
HONE_API void hone_error_delete(hone_error *error);

/* ---- Options. One thread at a time may change them. ---- */

/* The caller owns the result. */
HONE_API hone_options *hone_options_new(void);

/* NULL is allowed. */
HONE_API void hone_options_delete(hone_options *options);

/* Sets an option. One that isn't set comes from the environment: "cache-dir" from HONE_CACHE_DIR,
 * and so on, except in a set-uid process.
 *
 *   tiering               adaptive (the default), baseline, optimized or stress
 *   cpu                   an older CPU to behave as
 *   strict                1 compiles everything reachable at load, so that no first call can fail
 *   threads               1 compiles only while a caller waits; 2 also optimizes hot code in the
 *                         background; 3 or more also specializes there. It caps the sources that a
 *                         load parses at once, too. By default there is no limit
 *   code-limit            the most machine code to hold, in bytes, or with k, m or g. Past it,
 *                         loads and specializations fail and nothing is optimized; first calls
 *                         still work
 *   cache-dir             by default $XDG_CACHE_HOME/hone
 *   cache-size            in bytes, or with k, m or g; by default 1g
 *   no-cache              1 neither reads nor writes the cache
 *   report                when a module is deleted or the process exits, 1 prints its report on
 *                         stderr, and a file name writes it there as JSON; implies count-guards
 *   trace                 at those times, writes a timeline of compiles to this file, for Perfetto
 *   print-ir, print-asm   at those times, prints each tier of the function of this name on stderr
 *   keep-ir               1 keeps IR for hone_module_listing, and so takes no code from the cache
 *   perf                  1 tells Linux perf of all the code that the process links from then on
 *   backtrace             1 installs signal handlers that print a backtrace when the process
 *                         crashes, for the signals that have no handler yet
 *   count-guards          1 counts the hits and misses of guards, at a small cost in speed
 *   catch-reader-crashes  1 installs signal handlers that turn a crash on damaged bitcode into an
 *                         error */
HONE_API hone_error *hone_options_set(hone_options *options, const char *name, const char *value);

/* `function` is demangled. Both strings last for the call. */
typedef void hone_failed_call_callback(void *data, const char *function, const char *cause);

/* Sets what happens when a function's first call has no code to go to. The callback runs on the
 * calling thread, and the process aborts if it returns. Without one, the function and the cause
 * are printed first. `data` may be NULL, and must outlive the runtime and its modules. */
HONE_API hone_error *hone_options_on_failed_call(hone_options *options,
                                                 hone_failed_call_callback *callback, void *data);

typedef enum hone_event_kind {
  HONE_EVENT_COMPILED, /* A function has its first code. */
  HONE_EVENT_OPTIMIZED,
  HONE_EVENT_SPECIALIZED, /* On observed values, or on request. */
  HONE_EVENT_FAILED       /* It couldn't be optimized or specialized, and keeps the code it has. */
} hone_event_kind;

typedef struct hone_event {
  hone_event_kind kind;
  const char *function; /* Demangled. */
  const char *cause;    /* Empty unless it failed. */
  double seconds;
} hone_event;

/* The event and its strings last for the call. */
typedef void hone_event_callback(void *data, const hone_event *event);

/* Sets what is told of each compile. The callback runs on hone's threads, on several at once, and
 * must call neither hone nor loaded code. `data` may be NULL, and must outlive the runtime and its
 * modules. */
HONE_API hone_error *hone_options_on_event(hone_options *options, hone_event_callback *callback,
                                           void *data);

/* ---- What to load. One thread at a time may change it, and any number may load it. ---- */

/* The caller owns the result. */
HONE_API hone_inputs *hone_inputs_new(void);

/* NULL is allowed. Modules don't need the inputs that they came from. */
HONE_API void hone_inputs_delete(hone_inputs *inputs);

/* Appends one word of a compiler's command line: a file, or a flag such as "-DN=3" or "-lz".
 * The file "-" is standard input. Loading checks the words. */
HONE_API hone_error *hone_inputs_add_argument(hone_inputs *inputs, const char *argument);

/* Appends a file of source, IR or bitcode that is in memory. Its name, which must differ from those
 * of other buffers, appears in messages and tells its language, as that of a real file does. */
HONE_API hone_error *hone_inputs_add_buffer(hone_inputs *inputs, const char *name,
                                            const void *bytes, size_t size);

/* Like hone_runtime_define, but only for what is loaded from these inputs, and it comes first. */
HONE_API hone_error *hone_inputs_define(hone_inputs *inputs, const char *name, void *address);

/* Lets the code use the global functions and variables of `module`, which come after the host's
 * definitions and before libraries. What is loaded keeps `module` loaded. */
HONE_API hone_error *hone_inputs_link_module(hone_inputs *inputs, hone_module *module);

/* Keeps the code from seeing the process's symbols, the C library's included. It still sees what is
 * defined for it, linked modules, libraries that are named as "-lm" is, and what compilers call
 * unasked, such as memcpy. This catches mistakes; it is not a sandbox. */
HONE_API hone_error *hone_inputs_hide_process(hone_inputs *inputs);

/* ---- Runtimes. All but deletion is thread-safe. ---- */

/* `options` may be NULL. The caller owns `*runtime`. */
HONE_API hone_error *hone_runtime_new(const hone_options *options, hone_runtime **runtime);

/* NULL is allowed. Its modules keep working until they are deleted. */
HONE_API void hone_runtime_delete(hone_runtime *runtime);

/* Gives a function or variable of the host to the modules that are loaded from now on. `name` is
 * the linker's, so it is mangled for C++. Defining a name again is an error. */
HONE_API hone_error *hone_runtime_define(hone_runtime *runtime, const char *name, void *address);

/* Compiles and links the inputs, and runs their constructors. The caller owns `*module`. */
HONE_API hone_error *hone_runtime_load(hone_runtime *runtime, const hone_inputs *inputs,
                                       hone_module **module);

/* Loads the program that this process exists to run. It must have a `main`, and its constructors
 * wait for hone_module_run_main. To start sooner, the front end's memory is never freed. */
HONE_API hone_error *hone_runtime_load_program(hone_runtime *runtime, const hone_inputs *inputs,
                                               hone_module **module);

/* Returns once no hot function is waiting to be optimized, and no specialization to be compiled. */
HONE_API hone_error *hone_runtime_wait(hone_runtime *runtime);

/* The bytes of machine code and constants that count against the option code-limit. */
HONE_API hone_error *hone_runtime_code_size(const hone_runtime *runtime, uint64_t *bytes);

/* ---- Modules. All but deletion is thread-safe. ---- */

/* Runs the module's destructors and frees its code, which no thread may still be running. NULL is
 * allowed. If it has specializations, or modules are linked against it, this happens when the last
 * of those is deleted. The destructors of a module that is never deleted run at exit. */
HONE_API void hone_module_delete(hone_module *module);

/* The name of its first file, which lives as long as the module. Empty for NULL. */
HONE_API const char *hone_module_name(const hone_module *module);

/* A warning or note from its latest load, counting from 0. NULL past the last, or for NULL. */
HONE_API const hone_diagnostic *hone_module_diagnostic(const hone_module *module, size_t index);

/* Finds a global function or variable. `name` is the linker's, or a C++ name with or without its
 * parameters, as c++filt spells it: "shape::area" or "shape::area(double)". The address is valid as
 * long as the module, and calls through it get faster by themselves. */
HONE_API hone_error *hone_module_lookup(hone_module *module, const char *name, void **address);

/* The same, for a function that must fit `signature`, which also chooses among overloads. In one
 * such as "void(ptr,i32,double)", the types are void, i1 (bool), i8, i16, i32, i64, float, double,
 * ptr (references too) and other (anything else, such as a structure). A last "..." is allowed. */
HONE_API hone_error *hone_module_lookup_function(hone_module *module, const char *name,
                                                 const char *signature, void **address);

/* Compiles a function now, so that its first call doesn't wait and can't fail. Its callees are left
 * for their own first calls. If `name` is NULL, does all that a strict load would. */
HONE_API hone_error *hone_module_compile(hone_module *module, const char *name);

/* Loads a new version strictly and runs its constructors. Then every function that was looked up,
 * specialized or linked against runs the new code at its old address. Other threads may be calling
 * them. If one is missing or has another signature, or on any other error, nothing changes.
 *
 * The new version has new variables. Old versions and their variables stay in memory until the
 * module is deleted, which is when their destructors run. */
HONE_API hone_error *hone_module_reload(hone_module *module, const hone_inputs *inputs);

/* Calls `main` on this thread with the process's environment, after any constructors that have yet
 * to run. `argv` ends with NULL and isn't copied: exit handlers may still read it. */
HONE_API hone_error *hone_module_run_main(hone_module *module, int argc, char **argv, int *status);

typedef struct hone_statistics {
  uint64_t units;        /* Files of source, IR or bitcode. */
  uint64_t cached_units; /* Those that the cache saved compiling. */
  uint64_t functions;
  uint64_t compiled_functions;    /* Those in any tier. */
  uint64_t optimized_functions;   /* Those that are optimized or specialized. */
  uint64_t specialized_functions; /* Those that are specialized. */
  uint64_t guard_hits;            /* Zero without the option count-guards. So are the misses. */
  uint64_t guard_misses;
  uint64_t specializations; /* The distinct ones that the host holds. */
  uint64_t reloads;         /* The other figures are of the latest version. */
  double frontend_seconds;
  double compile_seconds;
} hone_statistics;

HONE_API hone_error *hone_module_statistics(const hone_module *module, hone_statistics *statistics);

typedef enum hone_report_format { HONE_REPORT_TEXT, HONE_REPORT_JSON } hone_report_format;

/* Says what was bound and specialized so far, and why not. The caller owns `*report`. */
HONE_API hone_error *hone_module_report(const hone_module *module, hone_report_format format,
                                        char **report);

typedef enum hone_listing_kind { HONE_LISTING_IR, HONE_LISTING_ASSEMBLY } hone_listing_kind;

/* Shows each tier that a function has so far: the IR that it was compiled from, which needs the
 * option keep-ir, or its machine code as it is in memory. The function may be static, and a C++
 * name may leave out its scopes and parameters; all that fit are shown. The caller owns `*text`. */
HONE_API hone_error *hone_module_listing(const hone_module *module, const char *name,
                                         hone_listing_kind kind, char **text);

/* ---- What to specialize on. One thread at a time may change it, and any number may use it. ----
 */

/* The caller owns the result. */
HONE_API hone_request *hone_request_new(void);

/* NULL is allowed. Specializations don't need the request that they came from. */
HONE_API void hone_request_delete(hone_request *request);

/* Gives an integer, float, double or pointer argument, counting from 0, the value at `value`. */
HONE_API hone_error *hone_request_fix_argument(hone_request *request, unsigned index,
                                               const void *value, size_t size);

/* Promises that this memory holds what it did at hone_module_specialize whenever the specialization
 * is called. Loads from it fold if their address is known: from a fixed argument, a global variable
 * or a pointer in frozen memory. */
HONE_API hone_error *hone_request_freeze(hone_request *request, const void *address, size_t size);

/* ---- Specializations. All but deletion is thread-safe. ---- */

/* Starts to specialize a function, which is found as by hone_module_lookup_function. Equal requests
 * share their code, which never goes to the cache. The caller owns `*specialization`. */
HONE_API hone_error *hone_module_specialize(hone_module *module, const char *name,
                                            const char *signature, const hone_request *request,
                                            hone_specialization **specialization);

/* Has the function's own signature, and is valid as long as the specialization. Calls run generic
 * code until the compile ends, and whenever a fixed argument has another value. NULL for NULL. */
HONE_API void *hone_specialization_address(const hone_specialization *specialization);

/* Waits for the compile, and returns its error. The address works either way. */
HONE_API hone_error *hone_specialization_wait(hone_specialization *specialization);

/* The last of those that share code frees it, so no thread may be running it. NULL is allowed. */
HONE_API void hone_specialization_delete(hone_specialization *specialization);

/* ---- The cache that `options`, which may be NULL, select. Both are thread-safe. ---- */

/* Gives its folder, size and state as lines of text. The caller owns `*description`. */
HONE_API hone_error *hone_cache_describe(const hone_options *options, char **description);

/* Removes its entries, and no other file. */
HONE_API hone_error *hone_cache_clear(const hone_options *options);

#ifdef __cplusplus
}
#endif

#include "hone/session.h"

#endif
