// hone's C++17 API: an inline wrapper of hone.h, which states lifetimes and thread safety.
// Failures are thrown as hone::Error.
#ifndef HONE_HONE_HPP
#define HONE_HONE_HPP

#include "hone/error.hpp"
#include "hone/function.hpp"

#include <string_view>

namespace hone {

enum class ReportFormat { Text = HONE_REPORT_TEXT, Json = HONE_REPORT_JSON };

using Statistics = hone_statistics;
using Event = hone_event;

class Module;

namespace detail {

inline std::string takeString(char *string) {
  return Owner<char, hone_string_delete>(string).get();
}

template <typename T> void *eraseType(T *address) {
  return const_cast<void *>(reinterpret_cast<const volatile void *>(address));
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

  Options &onEvent(hone_event_callback *callback, void *data = nullptr) {
    detail::check(hone_options_on_event(get(), callback, data));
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

  /// Gives a function or variable to this code alone.
  template <typename T> Inputs &define(const std::string &name, T *address) {
    detail::check(hone_inputs_define(get(), name.c_str(), detail::eraseType(address)));
    return *this;
  }

  /// Lets the code use another module's functions and variables.
  Inputs &link(const Module &module);

  /// Leaves the code only the symbols that are defined, linked or in a named library.
  Inputs &hideProcess() {
    detail::check(hone_inputs_hide_process(get()));
    return *this;
  }

  hone_inputs *get() const { return handle.get(); }

private:
  detail::Owner<hone_inputs, hone_inputs_delete> handle{hone_inputs_new()};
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

  /// Checks the signature, which also chooses among C++ overloads.
  template <typename Signature> Function<Signature> function(const std::string &name) const {
    return Function<Signature>(get(), name);
  }

  template <typename T> T &variable(const std::string &name) const {
    return *static_cast<T *>(lookup(name));
  }

  /// Compiles one function, or all, ahead of the first call.
  void compile(const std::string &name) { detail::check(hone_module_compile(get(), name.c_str())); }
  void compile() { detail::check(hone_module_compile(get(), nullptr)); }

  /// Puts a new version behind the same functions. If it throws, the old one keeps running.
  void reload(const Inputs &inputs) { detail::check(hone_module_reload(get(), inputs.get())); }

  void reload(const std::string &file, const std::vector<std::string> &flags = {}) {
    reload(Inputs().addArguments({file}).addArguments(flags));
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

  /// Each tier of a function, as IR or as machine code. IR needs the option "keep-ir".
  std::string ir(const std::string &name) const { return listing(name, HONE_LISTING_IR); }
  std::string disassembly(const std::string &name) const {
    return listing(name, HONE_LISTING_ASSEMBLY);
  }

  hone_module *get() const { return handle.get(); }

private:
  std::string listing(const std::string &name, hone_listing_kind kind) const {
    char *text = nullptr;
    detail::check(hone_module_listing(get(), name.c_str(), kind, &text));
    return detail::takeString(text);
  }

  detail::Owner<hone_module, hone_module_delete> handle;
};

inline Inputs &Inputs::link(const Module &module) {
  detail::check(hone_inputs_link_module(get(), module.get()));
  return *this;
}

class Runtime {
public:
  explicit Runtime(const Options &options = {}) {
    hone_runtime *runtime = nullptr;
    detail::check(hone_runtime_new(options.get(), &runtime));
    handle.reset(runtime);
  }

  /// Gives a function or variable to the modules that are loaded from now on.
  template <typename T> void define(const std::string &name, T *address) {
    detail::check(hone_runtime_define(get(), name.c_str(), detail::eraseType(address)));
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

  /// Returns once no compile is pending.
  void wait() { detail::check(hone_runtime_wait(get())); }

  uint64_t codeSize() const {
    uint64_t bytes = 0;
    detail::check(hone_runtime_code_size(get(), &bytes));
    return bytes;
  }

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

#include "hone/session.hpp"

#endif
