#include "runtime/Runtime.h"

#include "runtime/report/Trace.h"

using namespace llvm;

namespace hone::runtime {

Error defineOnce(StringMap<void *> &definitions, StringRef name, void *address) {
  if (!definitions.try_emplace(name, address).second)
    return createStringError("'" + name + "' is already defined");
  return Error::success();
}

Expected<std::shared_ptr<Runtime>> Runtime::create(Settings settings) {
  jit::EngineOptions options = settings.engine;
  if (settings.trace || options.onEvent)
    options.onEvent = [trace = settings.trace,
                       tell = options.onEvent](const jit::CompileEvent &event) {
      if (trace)
        trace->addCompile(event);
      if (tell && !event.isAhead)
        tell(event);
    };
  Expected<std::unique_ptr<jit::Engine>> engine = jit::Engine::create(std::move(options));
  if (!engine)
    return engine.takeError();
  return std::make_shared<Runtime>(std::move(settings), std::move(*engine));
}

Error Runtime::define(StringRef name, void *address) {
  const std::scoped_lock lock(mutex);
  return defineOnce(hostSymbols, name, address);
}

StringMap<void *> Runtime::definitions() const {
  const std::scoped_lock lock(mutex);
  return hostSymbols;
}

} // namespace hone::runtime
