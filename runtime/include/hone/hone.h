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
 *   cache-dir             by default $XDG_CACHE_HOME/hone
 *   cache-size            in bytes, or with k, m or g; by default 1g
 *   no-cache              1 neither reads nor writes the cache
 *   report                when a module is deleted or the process exits, 1 prints its report on
 *                         stderr, and a file name writes it there as JSON; implies count-guards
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

/* Returns once no hot function is waiting to be optimized. */
HONE_API hone_error *hone_runtime_wait(hone_runtime *runtime);

/* ---- Modules. All but deletion is thread-safe. ---- */

/* Runs the module's destructors and frees its code, which no thread may still be running. NULL is
 * allowed. The destructors of a module that is never deleted run at exit. */
HONE_API void hone_module_delete(hone_module *module);

/* The name of its first file, which lives as long as the module. Empty for NULL. */
HONE_API const char *hone_module_name(const hone_module *module);

/* A warning or note from loading it, counting from 0. NULL past the last, or for NULL. */
HONE_API const hone_diagnostic *hone_module_diagnostic(const hone_module *module, size_t index);

/* Finds a global function or variable by the linker's name for it. The address is valid as long as
 * the module, and calls through it get faster by themselves. */
HONE_API hone_error *hone_module_lookup(hone_module *module, const char *name, void **address);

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
  double frontend_seconds;
  double compile_seconds;
} hone_statistics;

HONE_API hone_error *hone_module_statistics(const hone_module *module, hone_statistics *statistics);

typedef enum hone_report_format { HONE_REPORT_TEXT, HONE_REPORT_JSON } hone_report_format;

/* Says what was bound and specialized so far, and why not. The caller owns `*report`. */
HONE_API hone_error *hone_module_report(const hone_module *module, hone_report_format format,
                                        char **report);

/* ---- The cache that `options`, which may be NULL, select. Both are thread-safe. ---- */

/* Gives its folder, size and state as lines of text. The caller owns `*description`. */
HONE_API hone_error *hone_cache_describe(const hone_options *options, char **description);

/* Removes its entries, and no other file. */
HONE_API hone_error *hone_cache_clear(const hone_options *options);

#ifdef __cplusplus
}
#endif

#endif
