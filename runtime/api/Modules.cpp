// The C API's inputs, runtimes and modules.
#include "runtime/api/Handles.h"

using llvm::createStringError;
using llvm::Expected;
using llvm::Twine;
using namespace hone::runtime;
using hone::jit::Signature;

hone_inputs *hone_inputs_new() {
  auto *inputs = new hone_inputs;
  inputs->caller = __builtin_return_address(0);
  return inputs;
}

void hone_inputs_delete(hone_inputs *inputs) { delete inputs; }

hone_error *hone_inputs_add_argument(hone_inputs *inputs, const char *argument) {
  if (!inputs || !argument)
    return nullArgument();
  inputs->arguments.emplace_back(argument);
  return nullptr;
}

hone_error *hone_inputs_add_buffer(hone_inputs *inputs, const char *name, const void *bytes,
                                   size_t size) {
  if (!inputs || !name || !bytes)
    return nullArgument();
  if (name[0] == '\0' || name[0] == '-')
    return toHandle(createStringError("a buffer's name can't be empty or start with '-'"));
  if (!inputs->buffers.try_emplace(name, static_cast<const char *>(bytes), size).second)
    return toHandle(createStringError("there is already a buffer named '" + Twine(name) + "'"));
  return hone_inputs_add_argument(inputs, name);
}

hone_error *hone_inputs_define(hone_inputs *inputs, const char *name, void *address) {
  if (!inputs || !name || !address)
    return nullArgument();
  return toHandle(defineOnce(inputs->definitions, name, address));
}

hone_error *hone_inputs_link_module(hone_inputs *inputs, hone_module *module) {
  if (!inputs || !module)
    return nullArgument();
  inputs->linkedModules.push_back(module->loaded);
  return nullptr;
}

hone_error *hone_inputs_hide_process(hone_inputs *inputs) {
  if (!inputs)
    return nullArgument();
  inputs->seesProcess = false;
  return nullptr;
}

hone_error *hone_runtime_new(const hone_options *options, hone_runtime **runtime) {
  if (!runtime)
    return nullArgument();
  Expected<Settings> settings = resolveSettings(options);
  if (!settings)
    return toHandle(settings.takeError());
  Expected<std::shared_ptr<Runtime>> made = Runtime::create(std::move(*settings));
  if (!made)
    return toHandle(made.takeError());
  *runtime = new hone_runtime{std::move(*made)};
  return nullptr;
}

void hone_runtime_delete(hone_runtime *runtime) { delete runtime; }

hone_error *hone_runtime_define(hone_runtime *runtime, const char *name, void *address) {
  if (!runtime || !name || !address)
    return nullArgument();
  return toHandle(runtime->shared->define(name, address));
}

static hone_error *load(hone_runtime &runtime, const Inputs &inputs, Module::Role role,
                        hone_module *&module) {
  std::vector<Diagnostic> diagnostics;
  auto loaded = Module::load(runtime.shared, inputs, role, diagnostics);
  if (!loaded)
    return toHandle(loaded.takeError(), std::move(diagnostics));
  module = new hone_module{std::move(*loaded), {}, {}};
  module->diagnostics.emplace_front(std::move(diagnostics));
  return nullptr;
}

hone_error *hone_runtime_load(hone_runtime *runtime, const hone_inputs *inputs,
                              hone_module **module) {
  if (!runtime || !inputs || !module)
    return nullArgument();
  return load(*runtime, *inputs, Module::Role::Library, *module);
}

hone_error *hone_runtime_load_program(hone_runtime *runtime, const hone_inputs *inputs,
                                      hone_module **module) {
  if (!runtime || !inputs || !module)
    return nullArgument();
  return load(*runtime, *inputs, Module::Role::Program, *module);
}

hone_error *hone_runtime_wait(hone_runtime *runtime) {
  if (!runtime)
    return nullArgument();
  runtime->shared->engine->waitForCompiles();
  return nullptr;
}

hone_error *hone_runtime_code_size(const hone_runtime *runtime, uint64_t *bytes) {
  if (!runtime || !bytes)
    return nullArgument();
  *bytes = runtime->shared->engine->codeSize();
  return nullptr;
}

void hone_module_delete(hone_module *module) { delete module; }

const char *hone_module_name(const hone_module *module) {
  return module ? module->loaded->name().c_str() : "";
}

const hone_diagnostic *hone_module_diagnostic(const hone_module *module, size_t index) {
  if (!module)
    return nullptr;
  const std::scoped_lock lock(module->mutex);
  return module->diagnostics.front().at(index);
}

hone_error *hone_module_lookup(hone_module *module, const char *name, void **address) {
  if (!module || !name || !address)
    return nullArgument();
  return toHandle(module->loaded->lookup(name).moveInto(*address));
}

hone_error *hone_module_lookup_function(hone_module *module, const char *name,
                                        const char *signature, void **address) {
  if (!module || !name || !signature || !address)
    return nullArgument();
  Expected<Signature> parsed = Signature::parse(signature);
  if (!parsed)
    return toHandle(parsed.takeError());
  return toHandle(module->loaded->lookup(name, &*parsed).moveInto(*address));
}

hone_error *hone_module_compile(hone_module *module, const char *name) {
  if (!module)
    return nullArgument();
  const Module &loaded = *module->loaded;
  return toHandle(name ? loaded.libraryOf(name).compile(name) : loaded.library().compileAll());
}

hone_error *hone_module_reload(hone_module *module, const hone_inputs *inputs) {
  if (!module || !inputs)
    return nullArgument();
  std::vector<Diagnostic> diagnostics;
  if (llvm::Error error = module->loaded->reload(*inputs, diagnostics))
    return toHandle(std::move(error), std::move(diagnostics));
  const std::scoped_lock lock(module->mutex);
  module->diagnostics.emplace_front(std::move(diagnostics));
  return nullptr;
}

hone_error *hone_module_run_main(hone_module *module, int argc, char **argv, int *status) {
  if (!module || !argv || !status)
    return nullArgument();
  if (argc < 0 || argv[argc])
    return toHandle(createStringError("argv must hold argc arguments and then a null pointer"));
  return toHandle(module->loaded->runMain(argc, argv).moveInto(*status));
}

hone_error *hone_module_statistics(const hone_module *module, hone_statistics *statistics) {
  if (!module || !statistics)
    return nullArgument();
  *statistics = module->loaded->report().statistics();
  return nullptr;
}

hone_error *hone_module_report(const hone_module *module, hone_report_format format,
                               char **report) {
  if (!module || !report)
    return nullArgument();
  const Report made = module->loaded->report();
  *report = copyString(format == HONE_REPORT_JSON ? made.toJson() : made.toText());
  return nullptr;
}

hone_error *hone_module_listing(const hone_module *module, const char *name, hone_listing_kind kind,
                                char **text) {
  if (!module || !name || !text)
    return nullArgument();
  Expected<std::string> listing = module->loaded->report().list(
      name, kind == HONE_LISTING_IR ? Listing::Ir : Listing::Assembly);
  if (listing)
    *text = copyString(*listing);
  return toHandle(listing.takeError());
}
