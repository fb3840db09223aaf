// hone's C++17 API: an inline wrapper of hone.h, which states lifetimes and thread safety.
// Failures are thrown as hone::Error.
#ifndef HONE_HONE_HPP
#define HONE_HONE_HPP

#include "hone/hone.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hone {

enum class Severity {
  Note = HONE_SEVERITY_NOTE,
  Warning = HONE_SEVERITY_WARNING,
  Error = HONE_SEVERITY_ERROR
};

enum class ReportFormat { Text = HONE_REPORT_TEXT, Json = HONE_REPORT_JSON };

using Statistics = hone_statistics;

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

inline std::string takeString(char *string) {
  return Owner<char, hone_string_delete>(string).get();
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

private:
  std::shared_ptr<hone_error> handle;
};

namespace detail {

inline void check(hone_error *error) {
  if (error)
    throw Error(error);
}

} // namespace detail

inline const char *version() { return hone_version(); }

class Options {
public:
  /// hone_options_set lists the names and values.
  Options &set(const std::string &name, const std::string &value = "1") {
    detail::check(hone_options_set(get(), name.c_str(), value.c_str()));
    return *this;
  }

  Options &onFailedCall(hone_failed_call_callback *callback, void *data = nullptr) {
    detail::check(hone_options_on_failed_call(get(), callback, data));
    return *this;
  }

  hone_options *get() const { return handle.get(); }

private:
  detail::Owner<hone_options, hone_options_delete> handle{hone_options_new()};
};

class Inputs {
public:
  /// Appends files and flags, as on a compiler's command line.
  Inputs &addArguments(const std::vector<std::string> &arguments) {
    for (const std::string &argument : arguments)
      detail::check(hone_inputs_add_argument(get(), argument.c_str()));
    return *this;
  }

  /// Appends source, IR or bitcode. The name tells which, as that of a file does.
  Inputs &addBuffer(const std::string &name, std::string_view bytes) {
    detail::check(
        hone_inputs_add_buffer(get(), name.c_str(), bytes.empty() ? "" : &bytes[0], bytes.size()));
    return *this;
  }

  hone_inputs *get() const { return handle.get(); }

private:
  detail::Owner<hone_inputs, hone_inputs_delete> handle{hone_inputs_new()};
};

template <typename Signature> class Function;

/// A plain function pointer, which is valid as long as its module.
template <typename Result, typename... Parameters> class Function<Result(Parameters...)> {
public:
  using Pointer = Result (*)(Parameters...);

  explicit Function(Pointer address) : address(address) {}

  Result operator()(Parameters... arguments) const {
    return address(std::forward<Parameters>(arguments)...);
  }

  Pointer get() const { return address; }

private:
  Pointer address;
};

/// Unloads when it is destroyed.
class Module {
public:
  /// Takes ownership of `module`.
  explicit Module(hone_module *module) : handle(module) {}

  const char *name() const { return hone_module_name(get()); }

  std::vector<Diagnostic> diagnostics() const {
    return detail::copyDiagnostics(get(), hone_module_diagnostic);
  }

  void *lookup(const std::string &name) const {
    void *address = nullptr;
    detail::check(hone_module_lookup(get(), name.c_str(), &address));
    return address;
  }

  template <typename Signature> Function<Signature> function(const std::string &name) const {
    return Function<Signature>(reinterpret_cast<Signature *>(lookup(name)));
  }

  template <typename T> T &variable(const std::string &name) const {
    return *static_cast<T *>(lookup(name));
  }

  int runMain(int argc, char **argv) const {
    int status = 0;
    detail::check(hone_module_run_main(get(), argc, argv, &status));
    return status;
  }

  Statistics statistics() const {
    Statistics result{};
    detail::check(hone_module_statistics(get(), &result));
    return result;
  }

  std::string report(ReportFormat format = ReportFormat::Text) const {
    char *text = nullptr;
    detail::check(hone_module_report(get(), static_cast<hone_report_format>(format), &text));
    return detail::takeString(text);
  }

  hone_module *get() const { return handle.get(); }

private:
  detail::Owner<hone_module, hone_module_delete> handle;
};

class Runtime {
public:
  explicit Runtime(const Options &options = {}) {
    hone_runtime *runtime = nullptr;
    detail::check(hone_runtime_new(options.get(), &runtime));
    handle.reset(runtime);
  }

  /// Gives a function or variable to the modules that are loaded from now on.
  template <typename T> void define(const std::string &name, T *address) {
    auto *untyped = const_cast<void *>(reinterpret_cast<const volatile void *>(address));
    detail::check(hone_runtime_define(get(), name.c_str(), untyped));
  }

  Module load(const Inputs &inputs) { return loadWith(hone_runtime_load, inputs); }

  Module load(const std::string &file, const std::vector<std::string> &flags = {}) {
    return load(Inputs().addArguments({file}).addArguments(flags));
  }

  /// Loads source, IR or bitcode from memory.
  Module loadBuffer(const std::string &name, std::string_view bytes,
                    const std::vector<std::string> &flags = {}) {
    return load(Inputs().addArguments(flags).addBuffer(name, bytes));
  }

  /// Loads the program that this process exists to run, for `Module::runMain`.
  Module loadProgram(const Inputs &inputs) { return loadWith(hone_runtime_load_program, inputs); }

  /// Returns once no hot function is waiting to be optimized.
  void wait() { detail::check(hone_runtime_wait(get())); }

  hone_runtime *get() const { return handle.get(); }

private:
  Module loadWith(decltype(hone_runtime_load) *loader, const Inputs &inputs) {
    hone_module *module = nullptr;
    detail::check(loader(get(), inputs.get(), &module));
    return Module(module);
  }

  detail::Owner<hone_runtime, hone_runtime_delete> handle;
};

inline std::string describeCache(const Options &options = {}) {
  char *description = nullptr;
  detail::check(hone_cache_describe(options.get(), &description));
  return detail::takeString(description);
}

inline void clearCache(const Options &options = {}) {
  detail::check(hone_cache_clear(options.get()));
}

} // namespace hone

#endif
