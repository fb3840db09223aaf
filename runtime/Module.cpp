#include "runtime/Module.h"

#include "jit/Clock.h"
#include "jit/tiering/Summaries.h"
#include "runtime/Plugin.h"
#include "runtime/frontend/Frontend.h"
#include "runtime/link/LibrarySearch.h"
#include "runtime/report/Output.h"
#include "runtime/report/Trace.h"

#include <cerrno>
#include <pthread.h>
#include <unistd.h>

using namespace llvm;

namespace hone::runtime {
namespace {

/// If this thread calls `pthread_exit`, the process must end with the program's last thread, so
/// the compile threads have to stop counting. Null cancels that.
void releaseThreadsAtThreadExit(jit::Engine *engine) {
  static const std::optional<pthread_key_t> key = []() -> std::optional<pthread_key_t> {
    pthread_key_t made;
    auto release = [](void *engine) { static_cast<jit::Engine *>(engine)->releaseThreads(); };
    return pthread_key_create(&made, release) ? std::nullopt : std::optional(made);
  }();
  if (key)
    pthread_setspecific(*key, engine);
}

jit::Library::MainArguments hostArguments() {
  static char *arguments[] = {program_invocation_name, nullptr};
  return {1, arguments, environ};
}

} // namespace

/// Inputs that have been through the front end.
struct Module::Translation {
  jit::LibraryInputs inputs;
  std::vector<std::shared_ptr<Module>> linkedModules;
  std::vector<std::string> sharedLibraries;
  FrontendReport frontend;
  std::string firstFile;
};

Module::Module(std::shared_ptr<Runtime> runtime) : runtime(std::move(runtime)) {}

Module::~Module() = default;

Expected<Module::Translation> Module::translate(const Inputs &inputs, Role role,
                                                std::vector<Diagnostic> &diagnostics) const {
  Translation translation;
  if (Error error = inputs.holdModules().moveInto(translation.linkedModules))
    return error;
  for (const std::shared_ptr<Module> &other : translation.linkedModules)
    if (other->dependsOn(*this))
      return createStringError("linking against '" + other->name() + "' would make a cycle");
  const Settings &settings = runtime->settings;
  Expected<Arguments> arguments = Arguments::parse(inputs.arguments);
  if (!arguments)
    return arguments.takeError();
  for (const LinkInput &input : arguments->linkInputs)
    if (inputs.buffers.contains(input.name))
      return createStringError("the name '" + input.name + "' doesn't tell the buffer's language");
  Expected<std::vector<jit::NativeInput>> native = findNativeInputs(*arguments);
  if (!native)
    return native.takeError();

  const auto start = jit::Clock::now();
  Expected<std::vector<Unit>> units = compileSources(*arguments, inputs.buffers,
                                                     {.cache = settings.engine.cache.get(),
                                                      .keepNames = settings.wantsNames(),
                                                      .leakMemory = role == Role::Program,
                                                      .threads = settings.parserThreads},
                                                     diagnostics);
  if (!units)
    return units.takeError();
  FrontendReport &frontend = translation.frontend;
  frontend.seconds = jit::secondsSince(start);
  if (settings.trace)
    settings.trace->addLoadStep("front end", arguments->firstFile, frontend.seconds);

  jit::LibraryInputs &linked = translation.inputs;
  linked = inputs.describeHost(*runtime, translation.linkedModules);
  for (Unit &unit : *units) {
    ++frontend.units;
    frontend.cachedUnits += unit.cached;
    linked.units.push_back(std::move(unit.bitcode));
  }
  for (const jit::NativeInput &file : *native)
    if (file.kind == jit::NativeInput::Kind::SharedLibrary && !file.implicit)
      translation.sharedLibraries.push_back(file.path);
  linked.native = std::move(*native);
  if (role == Role::Program)
    linked.caller = nullptr;
  linked.isProgram = role == Role::Program;
  linked.exportAll = arguments->exportAll;
  linked.strict = settings.strict;
  translation.firstFile = arguments->firstFile;
  return translation;
}

Expected<std::shared_ptr<Module>> Module::load(std::shared_ptr<Runtime> runtime,
                                               const Inputs &inputs, Role role,
                                               std::vector<Diagnostic> &diagnostics) {
  auto module = std::make_shared<Module>(std::move(runtime));
  Expected<Translation> translation = module->translate(inputs, role, diagnostics);
  if (!translation)
    return translation.takeError();
  const auto start = jit::Clock::now();
  if (Error error =
          module->runtime->engine->load(std::move(translation->inputs)).moveInto(module->loaded))
    return error;
  module->firstFile = translation->firstFile;
  if (Trace *trace = module->runtime->settings.trace.get())
    trace->addLoadStep("link", module->firstFile, jit::secondsSince(start));
  module->adopt(*translation);
  if (role == Role::Library)
    module->initialize(hostArguments());
  else if (Error error = module->checkProgram())
    return error;
  return module;
}

Error Module::checkProgram() {
  // No other module could have the function, so a mistyped name needn't wait for the end.
  for (const std::string &name : {runtime->settings.printIr, runtime->settings.printAssembly})
    if (Error error = name.empty() ? Error::success() : report().checkFunction(name))
      return error;
  return findMain().takeError();
}

Error Module::reload(const Inputs &inputs, std::vector<Diagnostic> &diagnostics) {
  if (!initialized)
    return createStringError("cannot reload '" + firstFile + "' before its main has been run");
  Expected<Translation> translation = translate(inputs, Role::Library, diagnostics);
  if (!translation)
    return translation.takeError();
  if (Error error = loaded->reload(std::move(translation->inputs), hostArguments()))
    return error;
  adopt(*translation);
  return Error::success();
}

void Module::adopt(const Translation &translation) {
  for (const std::string &path : translation.sharedLibraries)
    if (none_of(listPlugins(), [&](const AdoptedPlugin *plugin) { return plugin->path == path; }))
      if (std::unique_ptr<AdoptedPlugin> plugin = AdoptedPlugin::adopt(runtime, path)) {
        const std::scoped_lock lock(mutex);
        plugins.push_back(std::move(plugin));
      }
  const std::scoped_lock lock(mutex);
  dependencies.insert(translation.linkedModules.begin(), translation.linkedModules.end());
  frontend = translation.frontend;
}

SmallVector<const AdoptedPlugin *> Module::listPlugins() const {
  const std::scoped_lock lock(mutex);
  return to_vector_of<const AdoptedPlugin *>(
      map_range(plugins, [](const auto &plugin) { return plugin.get(); }));
}

jit::Library &Module::libraryOf(StringRef name) const {
  for (const AdoptedPlugin *plugin : reverse(listPlugins()))
    if (!loaded->defines(name) && plugin->library().defines(name))
      return plugin->library();
  return *loaded;
}

Expected<void *> Module::lookup(StringRef name, const jit::Signature *signature) const {
  jit::Library &library = libraryOf(name);
  for (const AdoptedPlugin *plugin : reverse(listPlugins()))
    if (void *address = library.defines(name) ? nullptr : plugin->findExport(name))
      return address;
  return library.lookup(name, signature);
}

bool Module::dependsOn(const Module &other) const {
  std::unique_lock lock(mutex);
  const auto direct = dependencies;
  lock.unlock();
  return this == &other ||
         any_of(direct, [&](const auto &dependency) { return dependency->dependsOn(other); });
}

Report Module::report() const {
  jit::LibraryReport library = loaded->report();
  for (const AdoptedPlugin *plugin : listPlugins()) {
    const jit::LibraryReport part = plugin->library().report();
    append_range(library.bindings, part.bindings);
    append_range(library.functions, part.functions);
    library.specializations += part.specializations;
  }
  jit::sortHottestFirst(library.functions);
  const std::scoped_lock lock(mutex);
  return {frontend, std::move(library)};
}

Expected<Module::Main *> Module::findMain() {
  Expected<void *> address = lookup("main");
  if (!address)
    return createStringError("cannot run '" + firstFile + "': " + toString(address.takeError()));
  return reinterpret_cast<Main *>(*address);
}

void Module::initialize(const jit::Library::MainArguments &arguments) {
  if (!initialized.exchange(true))
    loaded->initialize(arguments);
}

Expected<int> Module::runMain(int argumentCount, char **arguments) {
  Expected<Main *> main = findMain();
  if (!main)
    return main.takeError();
  atExit.includeQuickExit();
  if (gettid() == getpid())
    releaseThreadsAtThreadExit(runtime->engine.get());
  optind = 1;
  errno = 0;
  initialize({argumentCount, arguments, environ});
  const int status = (*main)(argumentCount, arguments, environ);
  releaseThreadsAtThreadExit(nullptr);
  return status;
}

void Module::finish() {
  if (!initialized)
    return;
  loaded->saveToCache();
  for (const AdoptedPlugin *plugin : listPlugins())
    plugin->library().saveToCache();
  writeReport(runtime->settings, [&] { return report(); });
}

} // namespace hone::runtime
