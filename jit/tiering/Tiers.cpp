#include "jit/tiering/Tiers.h"

#include "jit/Services.h"
#include "jit/Threads.h"
#include "jit/link/Linker.h"
#include "jit/native/NativeTier.h"
#include "jit/tiering/Hooks.h"
#include "jit/tiering/Policy.h"
#include "jit/tiering/Summaries.h"

#include "llvm/ADT/ScopeExit.h"

#include <thread>

using namespace llvm;

namespace hone::jit {
namespace {

void publish(void *&slot, void *code) { __atomic_store_n(&slot, code, __ATOMIC_RELEASE); }

/// Links an object that defines `name` and, if `hasWords`, the words that go with it.
Expected<std::pair<void *, uint64_t *>> linkCode(Linker &linker, StringRef object,
                                                 const std::string &name, bool hasWords) {
  const std::string wordsName = name + wordsSuffix.str();
  const std::array<StringRef, 2> names{name, wordsName};
  auto addresses =
      linker.link({{object, sourceName(name)}}, ArrayRef(names).take_front(1 + hasWords));
  if (!addresses)
    return addresses.takeError();
  return std::pair(addresses->front(),
                   hasWords ? static_cast<uint64_t *>(addresses->back()) : nullptr);
}

} // namespace

Tiers::Tiers(Services &services, Compiler &foreground, Linker &linker,
             std::optional<CodeCache> cache)
    : services(services), foreground(foreground),
      background(foreground.sources, services.scheduler.toolchain), linker(linker),
      cache(std::move(cache)) {}

Tiers::~Tiers() { retire(); }

void Tiers::retire() {
  isRetired = true;
  while (hotHooks || staleHooks)
    std::this_thread::yield();
  services.scheduler.forget(*this);
}

bool Tiers::isInstrumented() const {
  return services.options.tiering == Tiering::Adaptive ||
         services.options.tiering == Tiering::Stress;
}

void Tiers::notify(const Symbol &function, CompileEvent event) const {
  if (!services.options.onEvent)
    return;
  event.function = sourceName(function.name);
  if (!services.worker.isCurrent())
    event.thread = CompileEvent::Thread::Scheduler;
  services.options.onEvent(event);
}

bool Tiers::compileAhead() {
  const Clock::time_point began = Clock::now();
  const Symbol *function = lookahead.compileNext(background, isInstrumented());
  if (function)
    notify(*function, {.tier = Tier::Baseline, .seconds = secondsSince(began), .isAhead = true});
  return function;
}

Error Tiers::start(Symbol &symbol) {
  if (symbol.state)
    return Error::success();
  FunctionState &function = [&]() -> FunctionState & {
    const std::lock_guard lock(mutex);
    return functions.emplace_back(*this, symbol);
  }();
  const Clock::time_point began = Clock::now();
  std::optional<FunctionRecord> record = cache ? cache->find(symbol.name) : std::nullopt;
  const Tiering tiering = services.options.tiering;

  // If optimizing fails, baseline code either serves or gives the error.
  if (tiering != Tiering::Optimized ||
      errorToBool(startOptimized(function, std::exchange(record, std::nullopt)))) {
    if (record)
      function.baseline = std::move(record->baseline);
    if (Error error = startBaseline(function))
      return error;
    function.baselineSeconds = secondsSince(began);
    notify(symbol, {.tier = Tier::Baseline,
                    .seconds = function.baselineSeconds,
                    .isCached = record.has_value()});
    if (!function.sites.empty() && record)
      restore(function, std::move(*record));
    function.threshold = hotThreshold(function, tiering);
    if (function.sites.empty() || function.sites.front().chain.empty())
      publish(*symbol.slot, function.fallback());
  }
  symbol.state = &function;
  return Error::success();
}

Error Tiers::startBaseline(FunctionState &function) {
  const bool isNew = function.baseline.object.empty();
  if (isNew) {
    if (std::optional<BaselineCode> ready = lookahead.take(function.symbol))
      function.baseline = std::move(*ready);
    else if (Error error = foreground.compileBaseline(function.symbol, isInstrumented())
                               .moveInto(function.baseline))
      return error;
    // The first is wanted at once, so this thread will get to it as soon as any other could.
    if (const ArrayRef callees = function.baseline.certainCallees;
        callees.size() > 1 && !function.symbol.nativeTier && hasSpareCore() &&
        services.options.backgroundThreads && !isRetired) {
      lookahead.expect(callees.drop_front());
      services.scheduler.lookAhead(*this);
    }
  }
  auto linked =
      linkCode(linker, function.baseline.object, function.symbol.objectName(baselineSuffix),
               !function.baseline.layout.sites.empty());
  if (!linked)
    return linked.takeError();
  function.baselineEntry = linked->first;
  function.attach(linked->second);
  const std::lock_guard lock(mutex);
  const auto address = reinterpret_cast<uintptr_t>(function.baselineEntry);
  codeOwners[address] = function.words ? &function : nullptr;
  // Native code may lie anywhere beyond.
  if (address == codeOwners.rbegin()->first)
    codeEnd = address + function.baseline.object.size();
  if (!cache)
    std::string().swap(function.baseline.object);
  hasNewCode |= isNew;
  return Error::success();
}

Error Tiers::startOptimized(FunctionState &function, std::optional<FunctionRecord> record) {
  const bool isCached = record && !record->versions.empty();
  Expected<VersionRecord> version =
      isCached ? std::move(record->versions.front())
               : compile({&function.symbol, 0, {}, [](const Symbol &) { return std::nullopt; }},
                         foreground);
  if (!version)
    return version.takeError();
  Site &entry = function.sites.emplace_back();
  entry.function = &function;
  entry.code = function.symbol.slot;
  Expected<Version &> installed = install(entry, std::move(*version), isCached);
  if (!installed)
    function.sites.clear();
  return installed.takeError();
}

void Tiers::restore(FunctionState &function, FunctionRecord record) {
  copy(record.counters, function.words + function.baseline.layout.firstCounter());
  function.workPerCall = record.workPerCall;
  for (uint32_t site : record.eagerSites)
    function.sites[site].isEager = true;
  for (VersionRecord &version : record.versions) {
    Site &site = function.sites[version.site];
    consumeError(install(site, std::move(version), /*isCached=*/true).takeError());
  }
}

void Tiers::discard(Symbol &symbol) {
  lookahead.forget(symbol);
  ++symbol.revision;
  FunctionState *function = symbol.state.exchange(nullptr);
  if (!function)
    return;
  function->isDiscarded = true;
  services.scheduler.cancel(*function);
  while (staleHooks)
    std::this_thread::yield();
}

bool Tiers::hasCachedVersions(const Symbol &function) const {
  const std::optional<FunctionRecord> record = cache ? cache->find(function.name) : std::nullopt;
  return record && !record->versions.empty();
}

bool Tiers::canImprove(const FunctionState &function) const {
  const std::lock_guard lock(mutex);
  return function.words && isOpen(function.sites.front());
}

void Tiers::onHot(FunctionState &function) {
  ++hotHooks;
  const scope_exit leave([&] { --hotHooks; });
  const NativeTier *native =
      services.options.tiering == Tiering::Stress ? nullptr : function.symbol.nativeTier;
  if (native)
    native->endProfile(loadRelaxed(*function.symbol.slot) != native->fallback);
  if (isRetired)
    return;
  function.wasInlined = false;
  if (!native && (services.options.tiering == Tiering::Stress ||
                  !services.options.backgroundThreads || !services.scheduler.isOpen()))
    services.worker.run([&] { optimize(function, foreground); });
  else
    services.scheduler.enqueue(function);
}

void Tiers::onStale(Version &version) {
  Site &site = version.site;
  FunctionState &function = *site.function;
  ++staleHooks;
  const scope_exit leave([&] { --staleHooks; });
  if (isRetired || function.isDiscarded || site.compileCount >= maximumCompiles ||
      site.isStale.exchange(true))
    return;
  // What changed may belong to a callee that was inlined.
  for (const std::string &name : version.record.code.inlined)
    if (FunctionState *callee = foreground.sources.table.find(name)->state; callee && callee->words)
      callee->restart(callee->sites.front());
  function.restart(site);
  if (const NativeTier *native = function.symbol.nativeTier) {
    native->followStub();
    native->beginProfile(function.baselineEntry);
  }
  void *baseline = site.index ? nullptr : function.fallback();
  void *replaced = __atomic_exchange_n(site.code, baseline, __ATOMIC_SEQ_CST);
  // A compile that was under way has just installed its code.
  if (!site.isStale)
    __atomic_compare_exchange_n(site.code, &baseline, replaced, false, __ATOMIC_SEQ_CST,
                                __ATOMIC_SEQ_CST);
}

FunctionState *Tiers::lastBaselineCaller(const FunctionState &function) const {
  const uintptr_t address = function.lastCaller;
  const std::lock_guard lock(mutex);
  const auto after = codeOwners.upper_bound(address);
  FunctionState *caller =
      after == codeOwners.begin() || address >= codeEnd ? nullptr : std::prev(after)->second;
  return caller && caller != &function && caller->symbol.state ? caller : nullptr;
}

void Tiers::postpone(FunctionState &function) const {
  function.workWhenPostponed = function.recentWork();
  function.threshold = function.work + hotThreshold(function, services.options.tiering);
  function.isQueued = false;
}

void Tiers::optimize(FunctionState &function, Compiler &compiler) {
  Site *site = function.isDiscarded ? nullptr : chooseSite(function);
  if (Error error = site ? optimize(*site, compiler) : Error::success()) {
    const std::string cause = toString(std::move(error));
    notify(function.symbol, {.tier = Tier::Optimized, .failure = cause});
    const std::lock_guard lock(mutex);
    function.failure = cause;
    site->compileCount = maximumCompiles;
  }
  // With nothing to compile, it is asked again ever more rarely.
  function.threshold = site ? hotThreshold(function, services.options.tiering) : 4 * function.work;
  function.isQueued = false;
}

Error Tiers::optimize(Site &site, Compiler &compiler) {
  FunctionState &function = *site.function;
  function.workPerCall = workPerCall(function);
  Observations own = *observe(function.symbol);
  std::vector<passes::Sample> &samples = own.profile.inputSamples[site.index];
  const std::vector<passes::Sample> seen = samples;
  const bool isLast = site.compileCount + 1 == maximumCompiles;
  const bool isFickle = services.options.tiering != Tiering::Stress && diedYoung(site);
  if (isLast)
    samples.clear();
  else if (isFickle)
    hideChangedInputs(site, samples);
  // The new profile has been taken, and even the old code's generic arms beat baseline code.
  if (site.isStale)
    publish(*site.code, site.chain.front()->entry);

  OptimizeRequest request{&function.symbol, site.index, {}, [&](const Symbol &symbol) {
                            return &symbol == &function.symbol ? own : observe(symbol);
                          }};
  request.specializeEverything = services.options.tiering == Tiering::Stress;
  request.watchMisses = !isLast && !(isFickle && site.isStale);
  Expected<VersionRecord> record = compile(std::move(request), compiler);
  if (!record || record->code.object.empty())
    return record.takeError();
  Expected<Version &> version = install(site, std::move(*record), /*isCached=*/false);
  if (!version)
    return version.takeError();
  version->samples = seen;
  for (const std::string &name : version->record.code.inlined)
    if (FunctionState *callee = foreground.sources.table.find(name)->state)
      callee->wasInlined = true;
  ++site.compileCount;
  function.restart(site);
  return Error::success();
}

Expected<VersionRecord> Tiers::compile(OptimizeRequest request, Compiler &compiler) {
  const Clock::time_point began = Clock::now();
  // Versions from earlier runs are in the same namespace.
  request.name = (request.function->name + ".hone.version." +
                  Twine::utohexstr(std::chrono::system_clock::now().time_since_epoch().count()))
                     .str();
  request.countGuards = services.options.countGuards;
  Expected<OptimizedCode> code = compiler.optimize(request);
  if (!code)
    return code.takeError();
  return VersionRecord{request.site, request.name, std::move(*code), secondsSince(began)};
}

std::optional<Observations> Tiers::observe(const Symbol &symbol) const {
  const FunctionState *function = symbol.state;
  if (!function) {
    // It hasn't been called, but an earlier run may have called it from code that now inlines it.
    std::optional<FunctionRecord> record = cache ? cache->find(symbol.name) : std::nullopt;
    return record ? recall(*record) : std::nullopt;
  }
  if (!function->words)
    return std::nullopt;
  const std::lock_guard lock(mutex);
  const bool hasOnlyCachedValues = !function->sites.front().totalPasses &&
                                   any_of(function->versions, [](const Version &version) {
                                     return version.record.code.log.usesValues;
                                   });
  return Observations{function->profile(), function->baseline.layout.size,
                      isHeavy(workPerCall(*function)) || hasOnlyCachedValues};
}

Expected<Version &> Tiers::install(Site &site, VersionRecord record, bool isCached) {
  auto linked = linkCode(linker, record.code.object, record.name, /*hasWords=*/true);
  if (!linked)
    return linked.takeError();
  if (!cache)
    std::string().swap(record.code.object);

  FunctionState &function = *site.function;
  std::unique_lock lock(mutex);
  Version &version = function.versions.emplace_back(
      Version{site, std::move(record), linked->first, linked->second, isCached, Clock::now(), {}});
  codeOwners[reinterpret_cast<uintptr_t>(version.entry)] = nullptr;
  auto **words = reinterpret_cast<void **>(version.words);
  words[passes::NextVersion] = site.index ? declineLoop() : function.fallback();
  words[passes::VersionOwner] = &version;
  __atomic_store_n(&version.words[passes::Patience], patience(site, services.options.tiering),
                   __ATOMIC_RELEASE);

  if (site.isStale)
    for (const Version *old : std::exchange(site.chain, {}))
      storeRelaxed(old->words[passes::Patience], 0);
  publish(site.chain.empty()
              ? *site.code
              : reinterpret_cast<void **>(site.chain.back()->words)[passes::NextVersion],
          version.entry);
  if (function.symbol.nativeTier && !site.index)
    function.symbol.nativeTier->redirect(site.chain.empty() ? version.entry
                                                            : site.chain.front()->entry);
  site.chain.push_back(&version);
  site.isStale = false;
  hasNewCode |= !isCached;
  lock.unlock();

  if (services.options.onEvent) {
    const VersionReport report = summarizeForReport(version);
    notify(function.symbol, {.tier = report.variants.empty() ? Tier::Optimized : Tier::Specialized,
                             .seconds = report.compileSeconds,
                             .isCached = isCached,
                             .version = &report});
  }
  return version;
}

FunctionReport Tiers::report(const Symbol &symbol) const {
  const Uninterrupted uninterrupted;
  const std::lock_guard lock(mutex);
  const FunctionState *function = symbol.state;
  return function ? summarizeForReport(*function) : FunctionReport();
}

void Tiers::saveToCache() {
  const Uninterrupted uninterrupted;
  std::unique_lock lock(mutex);
  if (!cache || !foreground.sources.isCacheable || !std::exchange(hasNewCode, false))
    return;
  StringMap<FunctionRecord> records = summarizeForCache(functions);
  lock.unlock();
  cache->save(std::move(records));
}

} // namespace hone::jit
