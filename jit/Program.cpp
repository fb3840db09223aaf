#include "jit/Program.h"

#include "jit/CallsProgram.h"
#include "jit/link/ImplicitNames.h"
#include "jit/link/LibraryCalls.h"
#include "jit/native/NativeTier.h"
#include "jit/tiering/Hooks.h"
#include "jit/tiering/Summaries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdio>
#include <cxxabi.h>

using namespace llvm;

// hone's own static destructors are diverted, so that they never run. A program's must.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __real___cxa_atexit(void (*function)(void *), void *argument, void *library);

namespace hone::jit {

Program::Program(Services &services, LibraryInputs &inputs, const Cpu &cpu)
    : sources(cpu, std::move(inputs.units)), services(services),
      givenSymbols(std::move(inputs.hostSymbols)), imports(std::move(inputs.imports)),
      compiler(sources, services.toolchain) {
  sources.keepsIr = services.options.keepsIr;
}

Program::~Program() {
  finalize();
  threadDestructors.reset();
  // Their destructors may call the program.
  for (NativeFile &file : reverse(native.files))
    file.library.reset();
}

Error Program::createLinker(Process visible) {
  for (StringRef hook : {passes::sampleHook, passes::missHook, passes::countHook})
    givenSymbols[hook] = findHook(hook);
  Linker::Hooks hooks{std::bind_front(&Program::findOwn, this),
                      std::bind_front(&Program::findSubstitute, this),
                      [this, visible](function_ref<void()> errand) {
                        if (visible == Process::Nothing)
                          return;
                        // The caller may hold its lock, as a library's constructor does.
                        if (services.worker.isCurrent())
                          services.worker.runOnCaller(errand);
                        else
                          errand();
                      },
                      [this, visible](StringRef name) {
                        // A name that first turns up after the load is the code generator's.
                        return visible == Process::Whole || isCompilerSupport(name) ||
                               (!isLoading && !sources.table.find(name));
                      }};
  return Linker::create(*arena, native, sources.dataLayout, std::move(hooks)).moveInto(linker);
}

CacheKeyBuilder Program::hashUnits() const {
  CacheKeyBuilder key;
  if (services.options.cache)
    for (const auto &unit : sources.units)
      key.add(unit->getBuffer());
  return key;
}

/// Code depends on which symbols are the program's own, and native files have a say in that.
CacheKey Program::keyFor(CacheKeyBuilder units, StringRef purpose) const {
  std::string kinds;
  for (const Symbol &symbol : sources.table.symbols)
    append_values(kinds, char(symbol.kind), char(symbol.strength));
  units.add(purpose).add(kinds).add(sources.cpu.name).add(join(sources.cpu.features, ","));
  for (const passes::CpuVariable &variable : sources.cpu.model.variables)
    units.add(toStringRef(variable.bytes));
  return units.finish();
}

void Program::createTiers(const CacheKeyBuilder &units) {
  const EngineOptions &options = services.options;
  std::optional<CodeCache> cache;
  if (options.cache && !options.keepsIr)
    cache.emplace(
        *options.cache,
        keyFor(units, ("code " + Twine(int(options.tiering)) + Twine(options.countGuards)).str()));
  tiers.emplace(services, compiler, *linker, std::move(cache));
}

CALLS_PROGRAM void Program::initialize(const Library::MainArguments &arguments) {
  const std::vector<void *> destructors = linker->takeDestructors();
  // Registered first, so that they run after the program's own exit handlers.
  for (void *destructor : reverse(destructors))
    __real___cxa_atexit(reinterpret_cast<void (*)(void *)>(destructor), nullptr,
                        givenSymbols.lookup("__dso_handle"));
  for (void *constructor : linker->takeConstructors())
    reinterpret_cast<void (*)(int, char **, char **)>(constructor)(
        arguments.count, arguments.values, arguments.environment);
}

void Program::finalize() {
  if (threadDestructors)
    threadDestructors->runOwn();
  if (void *handle = givenSymbols.lookup("__dso_handle"))
    abi::__cxa_finalize(handle);
}

Error Program::start(Symbol &function) {
  if (function.kind != Symbol::Kind::Function || function.isNative ||
      forwarded.contains(function.slot))
    return Error::success();
  return tiers->start(function);
}

Error Program::compile(Symbol &function) {
  std::optional<Error> outcome;
  services.worker.run([&] { outcome = start(function); });
  return std::move(*outcome);
}

Error Program::compileAll() {
  SymbolTable &table = sources.table;
  std::string faults;
  for (Symbol &symbol : table.symbols) {
    const bool isUndefined =
        symbol.kind == Symbol::Kind::External && symbol.isRequired && !symbol.address;
    if (symbol.isMissing || isUndefined)
      faults +=
          table.unitNames[symbol.unit] + ": undefined symbol '" + demangle(symbol.name) + "'\n";
  }
  for (Symbol &symbol : table.symbols)
    if (symbol.kind == Symbol::Kind::Function)
      if (const std::string cause = toString(compile(symbol)); !StringRef(faults).contains(cause))
        faults += table.unitNames[symbol.unit] + ": in '" + demangle(sourceName(symbol.name)) +
                  "': " + cause + '\n';
  return faults.empty() ? Error::success() : createStringError(StringRef(faults).trim());
}

void Program::forward(const Symbol &function, void *code) {
  bool isFirst = false;
  // There, it can't be undone by a first call that is under way.
  services.worker.run([&] {
    isFirst = forwarded.empty();
    forwarded.try_emplace(function.slot,
                          __atomic_exchange_n(function.slot, code, __ATOMIC_RELEASE));
  });
  if (isFirst)
    __real___cxa_atexit([](void *self) { static_cast<Program *>(self)->stopForwarding(); }, this,
                        givenSymbols.lookup("__dso_handle"));
}

void Program::stopForwarding() {
  services.worker.run([&] {
    for (auto [slot, code] : forwarded)
      storeRelaxed(*slot, code);
    forwarded.clear();
  });
}

LibraryReport Program::report() const {
  LibraryReport report{services.cpu.name, sources.table.bindings, {}};
  DenseMap<const Symbol *, size_t> positions;
  for (const Symbol &symbol : sources.table.symbols) {
    if (symbol.kind != Symbol::Kind::Function && symbol.kind != Symbol::Kind::PinnedFunction)
      continue;
    // A unit's loops come after their functions.
    if (const NativeTier *native = symbol.nativeTier; native && native->loop) {
      addLoop(report.functions[positions[&native->function]], native->loop, tiers->report(symbol));
      continue;
    }
    positions[&symbol] = report.functions.size();
    FunctionReport &function = report.functions.emplace_back(tiers->report(symbol));
    function.isNative = symbol.isNative;
    function.name = sourceName(symbol.name);
    function.file = sources.table.unitNames[symbol.unit];
    if (symbol.kind == Symbol::Kind::PinnedFunction) {
      function.tier = Tier::Baseline;
      function.baseline.entry = symbol.address;
    }
  }
  sortHottestFirst(report.functions);
  return report;
}

void *Program::onFirstCall(uintptr_t resolver) {
  Symbol &function = *stubOwners[(resolver - reinterpret_cast<uintptr_t>(stubs)) / stubSize];
  Expected<void *> code = enter(function);
  if (!code)
    failCall(function, toString(code.takeError()));
  return *code;
}

CALLS_PROGRAM Expected<void *> Program::enter(Symbol &function) {
  if (function.kind == Symbol::Kind::Indirect) {
    void *chosen = reinterpret_cast<void *(*)()>(findOwn(function.target->name))();
    storeRelaxed(*function.slot, chosen);
    return chosen;
  }
  if (function.isMissing)
    return createStringError("undefined symbol: no file or library defines it");

  std::optional<std::string> failure;
  services.worker.run([&] {
    const CodeBudget::Overdraft overdraft;
    if (Error error = start(function))
      failure = sources.table.unitNames[function.unit] + ": " + toString(std::move(error));
  });
  if (failure)
    return createStringError(*failure);
  return loadRelaxed(*function.slot);
}

void Program::failCall(const Symbol &function, const std::string &cause) const {
  const std::string name = sourceName(function.name).str();
  if (services.options.onFailedCall)
    services.options.onFailedCall(name, cause);
  else
    std::fprintf(stderr, "hone: cannot call '%s': %s\n", demangle(name).c_str(), cause.c_str());
  std::abort();
}

void *Program::stubOf(const Symbol &function) const {
  return stubs + (function.slot - slots) * stubSize;
}

void *Program::findOwn(StringRef name) const {
  if (const Symbol *symbol = sources.table.find(name)) {
    const bool isAlias = symbol->kind == Symbol::Kind::Alias;
    auto *address = static_cast<char *>((isAlias ? symbol->target : symbol)->address);
    return address && !symbol->isThreadLocal ? address + (isAlias ? symbol->offset : 0) : nullptr;
  }
  if (name.consume_back(slotSuffix))
    return sources.table.find(name)->slot;
  if (name.consume_back(passes::descriptorSuffix))
    return sources.table.find(name)->address;
  void *given = givenSymbols.lookup(name);
  return given || !isLoading ? given : findImport(name);
}

void *Program::findImport(StringRef name) const {
  for (const auto &import : imports)
    if (void *address = import(name))
      return address;
  return nullptr;
}

void *Program::find(StringRef name) const {
  if (void *address = findOwn(name))
    return address;
  // The caller's own caller may hold the dynamic linker's lock.
  if (void *address = native.providerOf(name) ? nullptr : findLibraryCalls().lookup(name))
    return address;
  const auto found = expectedToOptional(linker->find({name}));
  return found ? found->front() : nullptr;
}

void *Program::findSubstitute(StringRef name) {
  Symbol *symbol = sources.table.find(name);
  if (!symbol || !symbol->slot || symbol->kind != Symbol::Kind::External || !symbol->isRequired)
    return nullptr;
  // An optimized native build would have inlined the one and might have dropped the call to the
  // other.
  if (symbol->strength == Symbol::Strength::InlineOnly)
    symbol->kind = Symbol::Kind::Function;
  else
    symbol->isMissing = true;
  return symbol->address = stubOf(*symbol);
}

} // namespace hone::jit
