// What is behind the C API's opaque types.
#pragma once

#include "hone/hone.h"
#include "runtime/Module.h"

#include <forward_list>

namespace hone::runtime {

/// Diagnostics, with the C API's view of them.
class DiagnosticList {
public:
  explicit DiagnosticList(std::vector<Diagnostic> diagnostics);
  DiagnosticList(const DiagnosticList &) = delete;

  const hone_diagnostic *at(size_t index) const {
    return index < views.size() ? &views[index] : nullptr;
  }

private:
  std::vector<Diagnostic> owned;
  std::vector<hone_diagnostic> views;
};

/// Null for success.
hone_error *toHandle(llvm::Error error, std::vector<Diagnostic> diagnostics = {});

hone_error *nullArgument(const char *function = __builtin_FUNCTION());

/// For `hone_string_delete` to free.
char *copyString(const std::string &string);

/// `options` may be null.
llvm::Expected<Settings> resolveSettings(const hone_options *options);

} // namespace hone::runtime

struct hone_error {
  std::string message;
  hone::runtime::DiagnosticList diagnostics;
  bool isIncomplete = false;
};

struct hone_options {
  llvm::StringMap<std::string> values;
  decltype(hone::jit::EngineOptions::onFailedCall) onFailedCall;
  decltype(hone::jit::EngineOptions::onEvent) onEvent;
};

struct hone_inputs : hone::runtime::Inputs {};

struct hone_runtime {
  std::shared_ptr<hone::runtime::Runtime> shared;
};

struct hone_module {
  std::shared_ptr<hone::runtime::Module> loaded;
  mutable std::mutex mutex;
  /// Of each version, newest first. The host may still be reading older ones.
  std::forward_list<hone::runtime::DiagnosticList> diagnostics;
};

struct hone_request : hone::jit::SpecializationRequest {};

struct hone_specialization {
  std::shared_ptr<hone::runtime::Module> module;
  hone::jit::SpecializedFunction function;
};
