// The C API's options, and the cache that they select.
#include "runtime/api/Handles.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace hone::runtime;
using hone::jit::CacheStore;

Expected<Settings> hone::runtime::resolveSettings(const hone_options *options) {
  if (!options)
    return Settings::resolve({});
  Expected<Settings> settings = Settings::resolve(options->values);
  if (settings) {
    settings->engine.onFailedCall = options->onFailedCall;
    settings->engine.onEvent = options->onEvent;
  }
  return settings;
}

hone_options *hone_options_new() { return new hone_options; }

void hone_options_delete(hone_options *options) { delete options; }

hone_error *hone_options_set(hone_options *options, const char *name, const char *value) {
  if (!options || !name || !value)
    return nullArgument();
  if (Error error = Settings().set(name, value))
    return toHandle(std::move(error));
  options->values[name] = value;
  return nullptr;
}

hone_error *hone_options_on_failed_call(hone_options *options, hone_failed_call_callback *callback,
                                        void *data) {
  if (!options || !callback)
    return nullArgument();
  options->onFailedCall = [=](const std::string &function, const std::string &cause) {
    callback(data, demangle(function).c_str(), cause.c_str());
  };
  return nullptr;
}

static hone_event_kind kindOf(const hone::jit::CompileEvent &event) {
  if (!event.failure.empty())
    return HONE_EVENT_FAILED;
  if (event.tier == hone::jit::Tier::Baseline)
    return HONE_EVENT_COMPILED;
  return event.tier == hone::jit::Tier::Optimized ? HONE_EVENT_OPTIMIZED : HONE_EVENT_SPECIALIZED;
}

hone_error *hone_options_on_event(hone_options *options, hone_event_callback *callback,
                                  void *data) {
  if (!options || !callback)
    return nullArgument();
  options->onEvent = [=](const hone::jit::CompileEvent &event) {
    const std::string function = demangle(event.function), cause = event.failure.str();
    const hone_event view{kindOf(event), function.c_str(), cause.c_str(), event.seconds};
    callback(data, &view);
  };
  return nullptr;
}

/// A cache that is switched off can still be described and cleared.
static hone_error *withCache(const hone_options *options,
                             function_ref<Error(const CacheStore &, const Settings &)> use) {
  Expected<Settings> settings = resolveSettings(options);
  if (!settings)
    return toHandle(settings.takeError());
  if (settings->cacheFolder.empty())
    return toHandle(
        createStringError("there is no cache: set HOME, XDG_CACHE_HOME or HONE_CACHE_DIR"));
  return toHandle(use(CacheStore(settings->cacheFolder, settings->cacheCapacity), *settings));
}

hone_error *hone_cache_describe(const hone_options *options, char **description) {
  if (!description)
    return nullArgument();
  return withCache(options, [&](const CacheStore &store, const Settings &settings) {
    std::string state = settings.noCache ? "switched off" : "in use";
    if (Error problem = store.check())
      state = "not in use: " + toString(std::move(problem));
    const CacheStore::Usage usage = store.usage();
    constexpr double mebibyte = 1 << 20;
    *description = copyString(formatv(
        "folder:  {0}\nstate:   {1}\nentries: {2}\nsize:    {3:f1} MiB of {4:f1} MiB\n",
        store.folder(), state, usage.entries, usage.bytes / mebibyte, store.capacity() / mebibyte));
    return Error::success();
  });
}

hone_error *hone_cache_clear(const hone_options *options) {
  return withCache(options,
                   [](const CacheStore &store, const Settings &) { return store.clear(); });
}
