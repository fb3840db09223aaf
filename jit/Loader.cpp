// Takes a program from its inputs to the point where its constructors can run.

#include "jit/Program.h"
#include "jit/cache/CacheStore.h"
#include "jit/inspect/Perf.h"
#include "jit/link/Allocator.h"
#include "jit/link/ImplicitNames.h"
#include "jit/link/ThreadLocalStorage.h"

#include <dlfcn.h>

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = Symbol::Kind;

int doNothing() { return 0; }

/// `RTLD_NEXT` means "after the caller's file", and the program's code is in none.
void *findFromProgram(void *handle, const char *name) {
  // This keeps it from being a tail call.
  void *volatile address = dlsym(handle, name);
  return handle == RTLD_DEFAULT ? address : beforeReplacement(address);
}

} // namespace

class Loader {
public:
  Loader(Program &program, LibraryInputs &inputs)
      : program(program), inputs(inputs), table(program.sources.table), native(program.native),
        options(program.services.options) {}

  /// LLVM's work goes to the worker. Whatever may run native code stays on this thread.
  Error run() {
    using Step = Error (Loader::*)();
    struct Stage {
      Step step;
      bool onWorker;
    };
    for (auto [step, onWorker] :
         {Stage{&Loader::readSymbols, true}, Stage{&Loader::openImplicitLibraries, false},
          Stage{&Loader::linkData, true}, Stage{&Loader::publishSymbols, false},
          Stage{&Loader::adoptAllocator, false}, Stage{&Loader::openUserLibraries, false}})
      if (Error error = onWorker ? runOnWorker(step) : (this->*step)())
        return error;
    program.sources.indexAddresses();
    program.isLoading = false;
    if (Error error = inputs.strict ? program.compileAll() : Error::success())
      return error;
    // A hand-written resolver runs once, before any constructor.
    for (Symbol &symbol : table.symbols)
      if (symbol.kind == Kind::Indirect && *symbol.slot == resolverOf(symbol.address))
        program.onFirstCall(reinterpret_cast<uintptr_t>(*symbol.slot));
    return Error::success();
  }

private:
  Error runOnWorker(Error (Loader::*step)()) {
    std::optional<Error> outcome;
    program.services.worker.run([&] { outcome = (this->*step)(); });
    return std::move(*outcome);
  }

  Error readSymbols() {
    key = program.hashUnits();
    if (Error error =
            joinErrors(program.compiler.readUnits(), native.read(std::move(inputs.native))))
      return error;
    for (const auto &[name, path, isWeak] : native.objectDefinitions)
      if (Error error = table.addNative(name, path, isWeak))
        return error;
    if (Error error = joinErrors(table.resolveAliases(), createArena()))
      return error;
    if (Error error = defineRuntimeSymbols())
      return error;
    if (Error error = createStubs())
      return error;
    return placeSymbols();
  }

  Error createArena() {
    // Native code may need to be near the C library instead, where the system puts it anyway.
    const bool hasNativeCode = any_of(native.files, [](const NativeFile &file) {
      return !file.input.implicit && !file.is(NativeInput::Kind::SharedLibrary);
    });
    return Arena::create(program.services.codeBudget, Arena::programCapacity,
                         hasNativeCode ? nullptr : inputs.caller)
        .moveInto(program.arena);
  }

  Error defineRuntimeSymbols() {
    auto &given = program.givenSymbols;
    auto defineBytes = [&](StringRef name, ArrayRef<uint8_t> bytes) -> Error {
      Expected<char *> memory = program.arena->allocateData(bytes.size(), Align(16));
      if (!memory)
        return memory.takeError();
      copy(bytes, *memory);
      given[name] = *memory;
      return Error::success();
    };
    if (Error error = defineBytes("__dso_handle", std::array<uint8_t, sizeof(void *)>()))
      return error;
    *static_cast<void **>(given["__dso_handle"]) = given["__dso_handle"];
    // Even a resolver that can't be evaluated sees the CPU that was asked for.
    for (const auto &[name, bytes] : program.sources.cpu.model.variables)
      if (Error error = defineBytes(name, bytes))
        return error;
    for (const std::string &name : program.sources.cpu.model.initializers)
      given[name] = reinterpret_cast<void *>(doNothing);
    given.try_emplace("__cxa_thread_atexit", reinterpret_cast<void *>(ThreadDestructors::add));
    if (inputs.seesProcess)
      given.try_emplace("dlsym", reinterpret_cast<void *>(findFromProgram));
    return Error::success();
  }

  /// An external function gets one too, in case nothing turns out to define it.
  Error createStubs() {
    std::vector<Symbol *> &owners = program.stubOwners;
    owners.resize(sharedStubCount);
    Align tableAlignment(stubSize);
    for (Symbol &symbol : table.symbols) {
      if (!symbol.isCallable || symbol.kind == Kind::Alias || symbol.kind == Kind::PinnedFunction)
        continue;
      tableAlignment = std::max(tableAlignment, symbol.alignment);
      owners.resize(alignTo(owners.size() * stubSize, symbol.alignment) / stubSize);
      owners.push_back(&symbol);
    }
    std::vector<char> code(owners.size() * stubSize);
    char *slots = nullptr;
    if (Error error = joinErrors(
            program.arena->allocateCode(code.size(), tableAlignment).moveInto(program.stubs),
            program.arena->allocateData(owners.size() * sizeof(void *), Align(64)).moveInto(slots)))
      return error;
    program.slots = reinterpret_cast<void **>(slots);
    for (auto [index, owner] : enumerate(owners))
      if (owner) {
        owner->slot = &program.slots[index];
        *owner->slot = resolverOf(program.stubOf(*owner));
      }
    writeStubs(code, reinterpret_cast<uintptr_t>(program.stubs), program.slots, program);
    if (Error error = program.arena->write(program.stubs, code))
      return error;
    if (isPerfOn())
      showToPerf(reinterpret_cast<uintptr_t>(program.stubs), code.size(), "hone's stubs", nullptr);
    return Error::success();
  }

  /// Gives an address to each symbol that needs no linking for it.
  Error placeSymbols() {
    for (const Symbol &symbol : table.symbols)
      if (symbol.strength <= Symbol::Strength::InlineOnly &&
          !program.givenSymbols.contains(symbol.name))
        if (void *address = program.findImport(symbol.name))
          program.givenSymbols[symbol.name] = address;
    for (const auto &given : program.givenSymbols)
      native.override(given.first());
    for (Symbol &symbol : table.symbols) {
      if (symbol.strength > Symbol::Strength::InlineOnly)
        native.override(symbol.name);
      else
        symbol.address = program.givenSymbols.lookup(symbol.name);
      Expected<char *> memory = static_cast<char *>(symbol.address);
      if (symbol.kind == Kind::Function || symbol.kind == Kind::Indirect)
        memory = static_cast<char *>(program.stubOf(symbol));
      else if (symbol.kind == Kind::FarVariable)
        memory = program.arena->allocateFarData(symbol.size, symbol.alignment);
      else if (symbol.isThreadLocal)
        memory = program.arena->allocateData(sizeof(passes::ThreadLocalDescriptor), Align(8));
      if (!memory)
        return memory.takeError();
      symbol.address = *memory;
    }
    return Error::success();
  }

  Error addFacade(const FacadeContents &contents) {
    if (contents.exports.empty() && !contents.threadLocalSize)
      return Error::success();
    Expected<Facade> facade = openFacade(contents);
    if (!facade)
      return createStringError("cannot give the dynamic linker the program's symbols: " +
                               toString(facade.takeError()));
    program.facades.push_back(std::move(*facade));
    return Error::success();
  }

  Error openImplicitLibraries() {
    // Not on the worker: a fork holds its lock while it waits for that.
    program.threadDestructors.emplace(*program.arena);
    // The C++ library has to see a replaced `operator new` as it loads.
    FacadeContents operators;
    bool usesCxx = native.usesCxx;
    for (const Symbol &symbol : table.symbols) {
      if (symbol.kind == Kind::Function && !symbol.isLocal && isAllocationOperator(symbol.name))
        operators.exports.push_back(
            {symbol.name.str(), reinterpret_cast<uint64_t>(symbol.address), false});
      usesCxx |= symbol.kind == Kind::External &&
                 (symbol.name.starts_with("_Z") || symbol.name.starts_with("__cxa_") ||
                  symbol.name.starts_with("__gxx_") || symbol.name == "__dynamic_cast");
    }
    // In a host that has loaded it, it is too late for that.
    hasProcessToItself = !SharedLibrary(dlopen(cxxLibrary, RTLD_LAZY | RTLD_NOLOAD));
    if (hasProcessToItself)
      if (Error error = addFacade(operators))
        return error;
    // These stay loaded: threads and exit handlers of their own may outlive the program.
    SmallVector<std::string> paths;
    for (const NativeFile &file : native.files)
      if (file.input.implicit && file.is(NativeInput::Kind::SharedLibrary))
        paths.push_back(file.input.path);
    if (usesCxx)
      paths.push_back(cxxLibrary);
    for (const std::string &path : paths)
      if (!dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL | RTLD_NODELETE))
        return createStringError(Twine(dlerror()));
    return Error::success();
  }

  Expected<std::unique_ptr<MemoryBuffer>> findDataObject() {
    const CacheKey dataKey = options.cache ? program.keyFor(key, "data") : CacheKey();
    if (std::unique_ptr<MemoryBuffer> cached =
            options.cache ? options.cache->get(dataKey) : nullptr)
      return cached;
    Expected<std::string> object = program.compiler.compileData();
    if (!object)
      return object.takeError();
    if (options.cache && program.sources.isCacheable)
      options.cache->put(dataKey, *object);
    return MemoryBuffer::getMemBufferCopy(*object);
  }

  Error createLinker() {
    if (Error error = program.createLinker(inputs.seesProcess ? Program::Process::Whole
                                                              : Program::Process::CompilerSupport))
      return error;
    if (all_of(native.files, [](const NativeFile &file) { return file.input.implicit; }))
      return Error::success();
    SmallVector<std::pair<StringRef, void *>, 0> own;
    for (const Symbol &symbol : table.symbols)
      if (symbol.kind != Kind::External && !symbol.isLocal)
        if (void *address = program.findOwn(symbol.name))
          own.emplace_back(symbol.name, address);
    return program.linker->define(own);
  }

  Error linkData() {
    if (Error error = createLinker())
      return error;
    SmallVector<MemoryBufferRef> objects;
    std::unique_ptr<MemoryBuffer> data;
    if (!program.sources.units.empty()) {
      if (Error error = findDataObject().moveInto(data))
        return error;
      if (data->getBufferSize())
        objects.emplace_back(data->getBuffer(), "the program's data");
    }
    for (const NativeFile &file : native.files)
      if (file.is(NativeInput::Kind::Object))
        objects.push_back(*file.contents);
    if (Error error = program.linker->link(objects, {}).takeError())
      return error;
    if (Error error = findAddresses())
      return error;
    if (Error error = program.linker->find(implicitCallees).takeError())
      return error;
    if (Error error = threadLocals.layOut(table.all(), *program.linker))
      return error;
    program.createTiers(key);
    return Error::success();
  }

  /// This links the archive members that the IR needs, so that their constructors run.
  Error findAddresses() {
    SmallVector<Symbol *, 0> symbols;
    SmallVector<StringRef, 0> names;
    for (Symbol &symbol : table.symbols)
      if (!symbol.address && symbol.kind != Kind::Alias && !program.linker->isLate(symbol.name)) {
        symbols.push_back(&symbol);
        names.push_back(symbol.name);
      }
    Expected<std::vector<void *>> addresses = program.linker->find(names);
    if (!addresses)
      return addresses.takeError();
    for (auto [symbol, address] : zip(symbols, *addresses))
      symbol->address = address;
    return Error::success();
  }

  Error publishSymbols() {
    FacadeContents contents = threadLocals.contents();
    for (const Symbol &symbol : table.symbols) {
      if (symbol.strength <= Symbol::Strength::InlineOnly || symbol.isLocal || symbol.isHidden ||
          (!inputs.exportAll && !native.sharedNames.contains(symbol.name)))
        continue;
      if (symbol.kind == Kind::ThreadLocal)
        contents.exports.push_back({symbol.name.str(), threadLocals.offsetOf(symbol), true});
      else if (void *address = program.findOwn(symbol.name))
        contents.exports.push_back({symbol.name.str(), reinterpret_cast<uint64_t>(address), false});
    }
    if (Error error = addFacade(contents))
      return error;
    if (contents.threadLocalSize)
      threadLocals.describeOwn(program.facades.back().threadLocals);
    return describeNativeThreadLocals(table.all(), table, native, /*librariesAreOpen=*/false);
  }

  /// A function of the allocator that the program uses and that isn't the process's, or null.
  const Symbol *findOwnAllocator() const {
    if (!inputs.isProgram)
      return nullptr;
    for (const StringRef name : {"malloc", "free"})
      if (const Symbol *symbol = table.find(name); symbol && !symbol->isHidden)
        if (void *own = program.findOwn(name); own && own != findSymbol(nullptr, name))
          return symbol;
    return nullptr;
  }

  Error adoptAllocator() {
    const Symbol *own = findOwnAllocator();
    if (!own)
      return Error::success();
    hasOwnAllocator = true;
    if (Error error = hasProcessToItself
                          ? replaceAllocator(std::bind_front(&Program::find, &program))
                          : createStringError("this process's libraries already use another"))
      return createStringError("cannot let the program replace '" + own->name +
                               "': " + toString(std::move(error)));
    return Error::success();
  }

  Error openUserLibraries() {
    if (native.sharedNames.empty())
      return Error::success();
    if (Error error = program.linker->openLibraries())
      return error;
    if (Error error = runOnWorker(&Loader::findAddresses))
      return error;
    // By now, the libraries' constructors have allocated with the usual one.
    if (const Symbol *late = hasOwnAllocator ? nullptr : findOwnAllocator())
      if (const NativeFile *library = native.providerOf(late->name))
        return createStringError("'" + library->input.path + "' replaces '" + late->name +
                                 "', which a shared library can do only through LD_PRELOAD");
    return describeNativeThreadLocals(table.all(), table, native, /*librariesAreOpen=*/true);
  }

  static constexpr const char *cxxLibrary = "libstdc++.so.6";

  Program &program;
  LibraryInputs &inputs;
  SymbolTable &table;
  NativeFiles &native;
  const EngineOptions &options;
  CacheKeyBuilder key;
  ThreadLocalBlock threadLocals;
  bool hasProcessToItself = false, hasOwnAllocator = false;
};

Expected<std::unique_ptr<Program>> Program::load(Services &services, LibraryInputs inputs) {
  std::unique_ptr<Program> program(new Program(services, inputs, services.cpu));
  if (Error error = Loader(*program, inputs).run())
    return error;
  return program;
}

} // namespace hone::jit
