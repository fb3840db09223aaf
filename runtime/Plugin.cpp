#include "runtime/Plugin.h"

#include "jit/link/LibraryCalls.h"
#include "runtime/report/Output.h"

#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;

namespace hone::runtime {
namespace {

/// Null unless a binary has loaded the agent.
template <typename Function> Function *findInAgent(StringRef name) {
  const jit::SharedLibrary agent(dlopen(native::agentLibrary, RTLD_LAZY | RTLD_NOLOAD));
  return agent ? reinterpret_cast<Function *>(jit::findSymbol(agent.get(), name)) : nullptr;
}

class SharedJit final : public native::Jit {
public:
  explicit SharedJit(std::shared_ptr<Runtime> runtime) : runtime(std::move(runtime)) {
    // Now, while the agent holds forks back.
    jit::findLibraryCalls();
  }

  native::Optimizer *open(const native::Binary &binary) override {
    return Plugin::create(runtime, binary, Plugin::Owner::Agent).get();
  }
  void releaseThreads() override { runtime->engine->releaseThreads(); }
  void beforeFork() override { jit::Engine::beforeFork(); }
  void afterFork(bool inChild) override { jit::Engine::afterFork(inChild); }

private:
  std::shared_ptr<Runtime> runtime;
};

Expected<std::shared_ptr<Runtime>> createRuntime(char **environment) {
  Expected<Settings> settings = Settings::resolve({}, [&](const char *name) -> const char * {
    for (char **entry = environment; *entry; ++entry)
      if (StringRef rest = *entry; rest.consume_front(name) && rest.consume_front("="))
        return rest.data();
    return nullptr;
  });
  return settings ? Runtime::create(std::move(*settings)) : settings.takeError();
}

} // namespace

Plugin::Plugin(std::shared_ptr<Runtime> runtime, const native::Binary &binary, Owner owner)
    : runtime(std::move(runtime)), native(this->runtime->engine->openNative(binary)),
      reporter(owner == Owner::Agent ? getpid() : 0) {}

std::shared_ptr<Plugin> Plugin::create(std::shared_ptr<Runtime> runtime,
                                       const native::Binary &binary, Owner owner) {
  std::shared_ptr<Plugin> plugin(new Plugin(std::move(runtime), binary, owner));
  return plugin->agentsShare = plugin;
}

std::chrono::microseconds Plugin::step() {
  if (Error error = native->library() ? Error::success() : native->load()) {
    const std::string cause = toString(std::move(error));
    if (runtime->settings.report)
      printOnStderr("hone: cannot optimize '" + native->path() + "': " + cause + "\n");
    return never;
  }
  const std::optional<jit::Clock::duration> wait = native->step();
  return wait ? std::chrono::ceil<std::chrono::microseconds>(*wait) : never;
}

void Plugin::close() {
  native->close();
  jit::Library *library = native->library();
  if (!library)
    return;
  library->saveToCache();
  if (reporter == getpid())
    writeReport(runtime->settings, [&] { return Report{{}, library->report()}; });
}

std::unique_ptr<AdoptedPlugin> AdoptedPlugin::adopt(const std::shared_ptr<Runtime> &runtime,
                                                    const std::string &path) {
  jit::SharedLibrary handle(dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD));
  const link_map *map = nullptr;
  if (!handle || dlinfo(handle.get(), RTLD_DI_LINKMAP, static_cast<void *>(&map)))
    return nullptr;
  const std::optional<native::Binary> binary = native::Binary::containing(map->l_ld);
  bool hasIR = false;
  if (binary)
    binary->forEachDefinition([&](const native::Definition &) { hasIR = true; });
  if (!binary || !hasIR)
    return nullptr;

  std::unique_ptr<AdoptedPlugin> adopted(new AdoptedPlugin(path, std::move(handle), *binary));
  Plugin &plugin = *(adopted->plugin = Plugin::create(runtime, *binary, Plugin::Owner::Module));
  auto *adopt = findInAgent<decltype(hone_agent_adopt)>("hone_agent_adopt");
  if (!adopt || !adopt(native::agentVersion, map->l_ld, &plugin)) {
    // Nothing would say when its code can be freed, so the binary mustn't be sent there.
    plugin.native->close();
    plugin.destroy();
  }
  return errorToBool(plugin.native->load()) ? nullptr : std::move(adopted);
}

AdoptedPlugin::~AdoptedPlugin() {
  plugin->native->retire();
  if (auto *disown = findInAgent<decltype(hone_agent_disown)>("hone_agent_disown"))
    disown(plugin.get());
}

void *AdoptedPlugin::findExport(StringRef name) const {
  void *address = jit::findSymbol(handle.get(), name);
  return binary.contains(address) ? address : nullptr;
}

} // namespace hone::runtime

hone::native::Jit *hone_start_for_agent(uint32_t agentVersion, char **environment) {
  using namespace hone::runtime;
  if (agentVersion != hone::native::agentVersion)
    return nullptr;
  Expected<std::shared_ptr<Runtime>> runtime = createRuntime(environment);
  if (runtime)
    return new SharedJit(std::move(*runtime));
  // Only a variable that the user has set can be at fault.
  printOnStderr("hone: " + toString(runtime.takeError()) + "; running native code only\n");
  return nullptr;
}
