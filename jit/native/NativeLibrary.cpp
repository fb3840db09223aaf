#include "jit/native/NativeLibrary.h"

#include "jit/Program.h"
#include "jit/link/LibraryCalls.h"
#include "jit/native/NativeSymbols.h"
#include "jit/tiering/Hooks.h"
#include "jit/tiering/Policy.h"

using namespace llvm;

namespace hone::jit {

static constexpr std::chrono::seconds savingInterval(10);
/// Only hot code and its counters go there.
static constexpr Arena::Capacity capacity{size_t(64) << 20, size_t(16) << 20};

NativeLibrary::NativeLibrary(Services &services, const native::Binary &binary)
    : services(services), image(binary), cpu(services.cpu) {}

NativeLibrary::~NativeLibrary() = default;

Error NativeLibrary::load() {
  const StringMap<void *> &libraryCalls = findLibraryCalls();
  std::optional<Error> outcome;
  // As one job, it can't be cut short by a fork.
  services.worker.run([&] { outcome = loaded ? Error::success() : link(libraryCalls); });
  if (*outcome)
    image.close();
  return std::move(*outcome);
}

Error NativeLibrary::link(const StringMap<void *> &libraryCalls) {
  if (image.hasOwnUnwinder)
    return createStringError("it has its own copy of the unwinder, as from -static-libgcc");
  LibraryInputs inputs;
  inputs.hostSymbols = libraryCalls;
  if (Error error = image.unpackUnits().moveInto(inputs.units))
    return error;
  program = new Program(services, inputs, cpu);
  owner = std::make_unique<Library>(services, std::unique_ptr<Program>(program));
  if (Error error = readNativeSymbols(program->compiler, image, cpu.model).moveInto(functions))
    return error;
  // A unit may declare one of them, and yet not use it.
  for (const auto &[name, address] : libraryCalls)
    if (Symbol *symbol = program->sources.table.find(name); symbol && !symbol->address)
      symbol->address = address;
  const void *place = image.definitions.empty() ? nullptr : image.definitions.front().address;
  if (Error error = Arena::create(services.codeBudget, capacity, place).moveInto(program->arena))
    return error;
  if (Error error = createStubs())
    return error;
  if (Error error = program->createLinker(Program::Process::Nothing))
    return error;
  program->createTiers(program->hashUnits());
  program->sources.indexAddresses();
  program->isLoading = false;
  loaded = owner.get();
  redirectAtOnce();
  return Error::success();
}

Error NativeLibrary::createStubs() {
  const StubPool::Enter enter = [this](Symbol &function) {
    services.worker.run([&] { profile(function, 0); });
    return loadRelaxed(*function.slot);
  };
  stubs.emplace(*program->arena, enter);
  fallbacks.emplace(*program->arena, enter);
  for (const Image::Definition &definition : image.definitions)
    for (size_t site : seq(definition.firstSite, definition.firstSite + definition.siteCount)) {
      Symbol *function = functions[site];
      if (!function)
        continue;
      // Its address is the binary's, whatever the stub's is.
      function->alignment = Align();
      StubPool::Stub stub, fallback;
      if (Error error = stubs->require(*function).moveInto(stub))
        return error;
      if (Error error = fallbacks->require(*function).moveInto(fallback))
        return error;
      *fallback.slot = site == definition.firstSite ? definition.countedBody : declineLoop();
      function->slot = stub.slot;
      function->nativeTier = &tiers.emplace_back(NativeTier{
          *functions[definition.firstSite], unsigned(site - definition.firstSite), image,
          image.sites[site], *fallback.slot, stub.address, fallback.address, fallback.slot});
      if (services.options.tiering != Tiering::Stress)
        *stub.slot = function->address ? function->address : fallback.address;
    }
  return Error::success();
}

void NativeLibrary::redirectAtOnce() {
  for (const Image::Definition &definition : image.definitions) {
    ArrayRef own = ArrayRef(functions).slice(definition.firstSite, definition.siteCount);
    const bool isStress = services.options.tiering == Tiering::Stress;
    // Otherwise no native loop would ever run.
    if (isStress && !own.empty() && any_of(own.drop_front(), identity()))
      own = own.drop_front();
    for (Symbol *function : make_filter_range(own, identity()))
      if (isStress)
        function->nativeTier->redirect(function->nativeTier->stub);
      else if (program->tiers->hasCachedVersions(*function))
        start(*function);
  }
}

void NativeLibrary::retire() {
  services.worker.run([&] { isRetired = true; });
  if (loaded)
    program->retire();
}

Survey::Status NativeLibrary::statusOf(size_t site) const {
  using enum Survey::Status;
  const Symbol *function = functions[site];
  if (!function || failed.contains(function))
    return Closed;
  const FunctionState *state = function->state;
  if (state && state->isQueued)
    return Queued;
  return !state || program->tiers->canImprove(*state) ? Open : Closed;
}

bool NativeLibrary::start(Symbol &function) {
  if (!errorToBool(program->tiers->start(function)))
    return true;
  failed.insert(&function);
  storeRelaxed(*function.slot, function.nativeTier->fallback);
  return false;
}

void NativeLibrary::profile(Symbol &function, uint64_t workPerCall) {
  if (!start(function))
    return;
  FunctionState &state = *function.state;
  if (!state.words || state.isQueued || function.nativeTier->isProfiling())
    return;
  state.threshold = std::max<uint64_t>(state.threshold, state.work + workToSample(workPerCall));
  function.nativeTier->redirect(function.nativeTier->stub);
  function.nativeTier->beginProfile(state.baselineEntry);
}

std::vector<Survey::Finding> NativeLibrary::look() {
  // A daemon is killed, and never gets to its destructors.
  if (const Clock::time_point now = Clock::now(); now - lastSaved > savingInterval) {
    lastSaved = now;
    program->saveToCache();
  }
  // Started by a hook, it would keep the host waiting.
  services.scheduler.start();
  return survey.step([&](size_t site) { return statusOf(site); });
}

std::optional<Clock::duration> NativeLibrary::step() {
  if (!loaded || services.options.tiering == Tiering::Stress ||
      services.options.tiering == Tiering::Baseline)
    return std::nullopt;
  std::vector<Survey::Finding> findings;
  services.worker.run([&] {
    if (!isRetired)
      findings = look();
  });
  // With both at work, one would take a core from the host.
  const bool takesTurns = any_of(findings, [&](const Survey::Finding &finding) {
    return finding.isHot && !functions[finding.site]->state;
  });
  if (takesTurns)
    services.scheduler.pause();
  services.worker.run([&] {
    for (const auto &[site, work, workPerPass, isHot] : findings) {
      Symbol &function = *functions[site];
      if (isHot && !isRetired)
        profile(function, function.address ? workPerPass : 0);
      if (FunctionState *state = function.state)
        state->nativeWork += work;
    }
  });
  if (takesTurns)
    services.scheduler.resume();
  return survey.wait();
}

} // namespace hone::jit
