#include "runtime/Module.h"

#include "runtime/frontend/Frontend.h"
#include "runtime/link/LibrarySearch.h"

#include "llvm/Support/FileSystem.h"

#include <cerrno>
#include <chrono>
#include <cstdio>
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

Error writeAndCheck(raw_fd_ostream &stream, StringRef text) {
  stream << text;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return errorCodeToError(error);
}

/// It goes around stdio, whose streams the program may have closed or made wide.
void printOnStderr(StringRef text) {
  raw_fd_ostream stream(STDERR_FILENO, /*shouldClose=*/false);
  consumeError(writeAndCheck(stream, text));
}

Error writeFile(StringRef path, StringRef text) {
  std::error_code error;
  raw_fd_ostream stream(path, error);
  return error ? errorCodeToError(error) : writeAndCheck(stream, text);
}

} // namespace

Expected<std::unique_ptr<Module>> Module::load(std::shared_ptr<Runtime> runtime,
                                               const Inputs &inputs, Role role,
                                               std::vector<Diagnostic> &diagnostics) {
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

  const auto start = std::chrono::steady_clock::now();
  Expected<std::vector<Unit>> units = compileSources(*arguments, inputs.buffers,
                                                     {.cache = settings.engine.cache.get(),
                                                      .keepNames = settings.engine.countGuards,
                                                      .leakMemory = role == Role::Program},
                                                     diagnostics);
  if (!units)
    return units.takeError();
  FrontendReport frontend;
  frontend.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  jit::LibraryInputs linked;
  for (Unit &unit : *units) {
    ++frontend.units;
    frontend.cachedUnits += unit.cached;
    linked.units.push_back(std::move(unit.bitcode));
  }
  linked.native = std::move(*native);
  linked.hostSymbols = runtime->definitions();
  linked.exportAll = arguments->exportAll;
  linked.strict = settings.strict;
  Expected<std::unique_ptr<jit::Library>> library = runtime->engine->load(std::move(linked));
  if (!library)
    return library.takeError();

  auto module = std::make_unique<Module>(std::move(runtime), std::move(*library),
                                         arguments->firstFile, frontend);
  if (role == Role::Library) {
    static char *hostArguments[] = {program_invocation_name, nullptr};
    module->initialize(1, hostArguments);
  } else if (Error error = module->findMain().takeError()) {
    return error;
  }
  return module;
}

Module::Module(std::shared_ptr<Runtime> runtime, std::unique_ptr<jit::Library> library,
               std::string name, FrontendReport frontend)
    : runtime(std::move(runtime)), library(std::move(library)), firstFile(std::move(name)),
      frontend(frontend) {}

Expected<Module::Main *> Module::findMain() {
  Expected<void *> address = lookup("main");
  if (!address)
    return createStringError("cannot run '" + firstFile + "': " + toString(address.takeError()));
  return reinterpret_cast<Main *>(*address);
}

void Module::initialize(int argumentCount, char **arguments) {
  if (!initialized.exchange(true))
    library->initialize(argumentCount, arguments, environ);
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
  initialize(argumentCount, arguments);
  const int status = (*main)(argumentCount, arguments, environ);
  releaseThreadsAtThreadExit(nullptr);
  return status;
}

void Module::finish() {
  if (!initialized)
    return;
  library->saveToCache();
  const Settings &settings = runtime->settings;
  if (!settings.report)
    return;
  if (settings.reportFile.empty())
    printOnStderr(report().toText());
  else if (Error error = writeFile(settings.reportFile, report().toJson()))
    printOnStderr("hone: cannot write '" + settings.reportFile +
                  "': " + toString(std::move(error)) + "\n");
}

} // namespace hone::runtime
