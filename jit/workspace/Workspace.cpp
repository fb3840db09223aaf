#include "jit/workspace/Workspace.h"

#include "jit/Lookup.h"
#include "jit/Program.h"
#include "jit/Threads.h"
#include "jit/compile/UnitReader.h"
#include "jit/link/ThreadLocalStorage.h"
#include "jit/tiering/Policy.h"

#include "llvm/IR/Constants.h"

#include <dlfcn.h>

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = Symbol::Kind;
using Strength = Symbol::Strength;

constexpr unsigned recentUnits = 16;

/// The bytes that a variable starts with, if no linking is needed to know them. The rest are zero.
std::optional<std::string> plainBytes(const GlobalVariable &variable) {
  const Constant *value = variable.getInitializer();
  if (variable.hasSection())
    return std::nullopt;
  if (value->isNullValue() || isa<UndefValue>(value))
    return "";
  if (auto *data = dyn_cast<ConstantDataSequential>(value))
    return data->getRawDataValues().str();
  if (!isa<ConstantInt, ConstantFP>(value) || value->getType()->isVectorTy())
    return std::nullopt;
  auto *real = dyn_cast<ConstantFP>(value);
  const APInt bits = real ? real->getValue().bitcastToAPInt() : value->getUniqueInteger();
  std::string bytes(divideCeil(bits.getBitWidth(), 8), 0);
  StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(bytes.data()), bytes.size());
  return bytes;
}

/// What is left of a symbol without its definition.
Definition declarationOf(const Definition &definition) {
  Definition declaration;
  declaration.unit = definition.unit;
  declaration.isCallable = definition.isCallable;
  declaration.isThreadLocal = definition.isThreadLocal;
  declaration.isLocal = definition.isLocal;
  declaration.isRequired = definition.isRequired;
  return declaration;
}

} // namespace

Workspace::Workspace(std::unique_ptr<Program> program)
    : stubs(*program->arena, std::bind_front(&Workspace::enter, this)), grown(std::move(program)) {
  grown->sources.dependents.emplace();
  grown->sources.isCacheable = false;
}

Workspace::~Workspace() {
  finalize();
  // Their destructors may call the program, which has its own hold on those that it uses.
  libraries.clear();
}

Error Workspace::exclusively(function_ref<Error()> work) {
  const Uninterrupted uninterrupted;
  std::optional<Error> outcome;
  grown->services.scheduler.pause();
  grown->services.worker.run([&] { outcome = work(); });
  grown->services.scheduler.resume();
  return std::move(*outcome);
}

Expected<void *> Workspace::start(Symbol &function) {
  Expected<void *> code = grown->enter(function);
  if (code)
    return code;
  // What it lacks may yet be defined, and the linker remembers the name of the object that failed.
  cantFail(exclusively([&] {
    restart(function);
    return Error::success();
  }));
  return code;
}

Error Workspace::compile(function_ref<bool(StringRef)> isWanted) {
  for (Symbol &symbol : grown->sources.table.symbols)
    if (symbol.kind == Kind::Function && !symbol.state && isWanted(sourceName(symbol.name)))
      if (Error error = start(symbol).takeError())
        return error;
  return Error::success();
}

void *Workspace::enter(Symbol &function) {
  Expected<void *> code = start(function);
  if (code)
    return *code;
  const std::string cause = toString(code.takeError());
  if (onFailedCall)
    onFailedCall(function, cause);
  grown->failCall(function, cause);
}

Expected<Workspace::Change> Workspace::add(std::vector<std::unique_ptr<MemoryBuffer>> units) {
  Sources &sources = grown->sources;
  Change change;
  SmallVector<Symbol *, 0> symbols;
  Error error = exclusively([&]() -> Error {
    const unsigned firstUnit = sources.units.size();
    append_range(sources.units,
                 make_range(std::move_iterator(units.begin()), std::move_iterator(units.end())));
    sources.table.onOffer = std::bind_front(&Workspace::onOffer, this, std::ref(change));
    Error unread = grown->compiler.readUnits(firstUnit);
    sources.table.onOffer = nullptr;
    if (unread)
      return unread;
    // An open unit takes far more memory than its bitcode, and an old one is seldom read again.
    for (; firstOpenUnit + recentUnits < firstUnit; ++firstOpenUnit)
      for (Compiler *compiler : {&grown->compiler, &grown->tiers->backgroundCompiler()})
        compiler->reader().close(firstOpenUnit);
    append_range(symbols, make_first_range(change));
    for (Symbol *symbol : symbols)
      if (Error error = place(*symbol))
        return error;
    if (Error error = resolve(symbols))
      return error;
    if (Error error = linkData(firstUnit, symbols))
      return error;
    for (Symbol *symbol : symbols)
      restartWithDependents(*symbol);
    return Error::success();
  });
  // The dynamic linker may run native code, so it is called from this thread.
  if (!error)
    error = joinErrors(describeThreadLocals(symbols), publish(symbols, grown->native.sharedNames));
  if (!error)
    return change;
  cantFail(exclusively([&] {
    for (const auto &[symbol, before] : change)
      restore(*symbol, before);
    return Error::success();
  }));
  std::ignore = grown->linker->takeConstructors();
  std::ignore = grown->linker->takeDestructors();
  return error;
}

/// Notes each symbol that needs an address, and makes way for a definition that replaces another.
void Workspace::onOffer(Change &change, Symbol &symbol, Strength strength) {
  const bool isReplaced = strength == Strength::Strong ||
                          (strength > symbol.strength && strength != Strength::InlineOnly) ||
                          (strength > symbol.strength && symbol.isMissing);
  const bool lacksAddress = !symbol.address && symbol.kind == Kind::External;
  if ((!isReplaced && !lacksAddress) || !change.try_emplace(&symbol, symbol).second)
    return;
  grown->sources.removeAddress(symbol);
  static_cast<Definition &>(symbol) = declarationOf(symbol);
  symbol.slot = nullptr;
  ++symbol.revision;
}

void Workspace::compileAhead(const Change &change) {
  /// A file's worth would mostly be compiled in vain.
  constexpr size_t mostFunctions = 8;
  Services &services = grown->services;
  SmallVector<const Symbol *> functions;
  for (const Symbol *symbol : make_first_range(change))
    if (symbol->kind == Kind::Function && symbol->strength == Strength::Strong)
      functions.push_back(symbol);
  if (functions.empty() || functions.size() > mostFunctions || !hasSpareCore() ||
      !services.options.backgroundThreads || services.options.tiering == Tiering::Optimized)
    return;
  grown->tiers->expect(functions);
  services.scheduler.lookAhead(*grown->tiers);
}

void Workspace::undo(const Change &change) {
  cantFail(exclusively([&] {
    for (const auto &[symbol, before] : change)
      if (symbol->strength == Strength::Strong && !symbol->isLocal)
        restore(*symbol, before);
    return Error::success();
  }));
}

void Workspace::restore(Symbol &symbol, const Definition &definition) {
  grown->sources.removeAddress(symbol);
  static_cast<Definition &>(symbol) = definition;
  symbol.slot = definition.address ? stubs.find(symbol).slot : nullptr;
  // The program may hold the address of a function that is now gone.
  if (!definition.address && definition.kind == Kind::External) {
    unresolved.insert(&symbol);
    if (const StubPool::Stub stub = stubs.find(symbol); stub.address) {
      symbol.isCallable = symbol.isMissing = true;
      symbol.address = stub.address;
      symbol.slot = stub.slot;
    }
  }
  restartWithDependents(symbol);
}

/// Gives an address to a definition that needs no linking for it.
Error Workspace::place(Symbol &symbol) {
  switch (symbol.kind) {
  case Kind::Function:
  case Kind::Indirect: {
    Expected<StubPool::Stub> stub = stubs.require(symbol);
    if (!stub)
      return stub.takeError();
    symbol.address = stub->address;
    symbol.slot = stub->slot;
    return Error::success();
  }
  case Kind::Variable:
    return grown->compiler.guarded([&] { return placeVariable(symbol); });
  case Kind::FarVariable:
    return grown->arena->allocateFarData(symbol.size, symbol.alignment).moveInto(symbol.address);
  case Kind::Alias:
    return grown->sources.table.resolveAlias(symbol);
  default:
    if (!symbol.isThreadLocal)
      return Error::success();
    return grown->arena->allocateData(sizeof(passes::ThreadLocalDescriptor), Align(8))
        .moveInto(symbol.address);
  }
}

/// Most variables start as zero, a number or a string, which isn't worth generating an object for.
Error Workspace::placeVariable(Symbol &variable) {
  Expected<GlobalValue &> global = grown->compiler.reader().find(variable);
  if (!global)
    return global.takeError();
  const std::optional<std::string> bytes = plainBytes(cast<GlobalVariable>(*global));
  if (!bytes)
    return Error::success();
  Expected<char *> memory = grown->arena->allocateData(variable.size, variable.alignment);
  if (!memory)
    return memory.takeError();
  copy(*bytes, *memory);
  variable.address = *memory;
  return Error::success();
}

/// Finds the symbols that no IR defines. A function that nothing defines gets a stub to say so.
Error Workspace::resolve(Symbols symbols) {
  SmallVector<Symbol *> wanted;
  SmallVector<StringRef> names;
  for (Symbol *symbol : symbols) {
    if (symbol->kind != Kind::External || symbol->strength > Strength::InlineOnly ||
        symbol->address)
      continue;
    symbol->address = grown->givenSymbols.lookup(symbol->name);
    if (!symbol->address)
      symbol->address = grown->findImport(symbol->name);
    if (symbol->address)
      continue;
    wanted.push_back(symbol);
    names.push_back(symbol->name);
  }
  if (wanted.empty())
    return Error::success();
  Expected<std::vector<void *>> addresses = grown->linker->find(names);
  if (!addresses)
    return addresses.takeError();
  for (auto [symbol, address] : zip(wanted, *addresses)) {
    symbol->address = address;
    if (address)
      continue;
    unresolved.insert(symbol);
    if (!symbol->isCallable || !symbol->isRequired)
      continue;
    symbol->kind = Kind::Function;
    if (Error error = place(*symbol))
      return error;
    symbol->isMissing = symbol->strength != Strength::InlineOnly;
    if (symbol->isMissing)
      symbol->kind = Kind::External;
  }
  return Error::success();
}

Error Workspace::linkData(unsigned firstUnit, Symbols symbols) {
  Expected<std::string> object = grown->compiler.compileData(firstUnit);
  if (!object || object->empty())
    return object.takeError();
  if (Error error = grown->linker->link({{*object, grown->sources.table.unitNames[firstUnit]}}, {})
                        .takeError())
    return error;
  for (Symbol *symbol : symbols) {
    if (symbol->address || symbol->kind == Kind::Alias || symbol->strength <= Strength::InlineOnly)
      continue;
    const std::string name =
        symbol->kind == Kind::Variable ? symbol->objectName() : symbol->name.str();
    Expected<std::vector<void *>> address = grown->linker->find({name});
    if (!address)
      return address.takeError();
    symbol->address = address->front();
  }
  return Error::success();
}

Error Workspace::describeThreadLocals(Symbols symbols) {
  ThreadLocalBlock block;
  if (Error error = block.layOut(symbols, *grown->linker))
    return error;
  if (block.contents().threadLocalSize) {
    Expected<Facade> facade = openFacade(block.contents());
    if (!facade)
      return facade.takeError();
    block.describeOwn(facade->threadLocals);
    grown->facades.push_back(std::move(*facade));
  }
  for (bool inUserLibraries : {false, true})
    if (Error error = describeNativeThreadLocals(symbols, grown->sources.table, grown->native,
                                                 inUserLibraries))
      return error;
  return Error::success();
}

/// Lets native libraries find the definitions that they name.
Error Workspace::publish(Symbols symbols, const StringSet<> &wanted) {
  FacadeContents contents;
  for (const Symbol *symbol : symbols)
    if (void *address = wanted.contains(symbol->name) ? find(symbol->name) : nullptr)
      contents.exports.push_back({symbol->name.str(), reinterpret_cast<uint64_t>(address), false});
  if (contents.exports.empty())
    return Error::success();
  Expected<Facade> facade = openFacade(contents);
  if (!facade)
    return facade.takeError();
  grown->facades.push_back(std::move(*facade));
  return Error::success();
}

void Workspace::restart(Symbol &symbol) {
  grown->tiers->discard(symbol);
  const StubPool::Stub stub = stubs.find(symbol);
  if (!stub.address)
    return;
  // If the name now stands for other code, the address that it had still has to lead there.
  void *code = grown->findOwn(symbol.name);
  const bool isElsewhere = symbol.isCallable && code && code != stub.address;
  __atomic_store_n(stub.slot, isElsewhere ? code : resolverOf(stub.address), __ATOMIC_RELEASE);
}

void Workspace::restartWithDependents(Symbol &symbol) {
  Sources &sources = grown->sources;
  sources.addAddress(symbol);
  if (symbol.isCallable || symbol.state)
    restart(symbol);
  for (const Symbol *function : sources.dependents->take(symbol))
    restart(*sources.table.find(function->name));
}

Error Workspace::addNative(std::vector<NativeInput> inputs) {
  // A file joins the program only once it is known to be sound.
  NativeFiles trial;
  if (Error error = trial.read(inputs))
    return error;
  SmallVector<Symbol *, 0> named;
  for (StringRef name : trial.sharedNames.keys())
    if (Symbol *symbol = grown->sources.table.find(name))
      named.push_back(symbol);
  if (Error error = publish(named, trial.sharedNames))
    return error;
  SmallVector<MemoryBufferRef> objects;
  for (const NativeFile &file : trial.files) {
    if (file.is(NativeInput::Kind::Object))
      objects.push_back(*file.contents);
    if (!file.is(NativeInput::Kind::SharedLibrary))
      continue;
    // A function that was bound lazily would end the process if it turned out to be missing.
    const int mode = RTLD_GLOBAL | (file.input.implicit ? RTLD_LAZY | RTLD_NODELETE : RTLD_NOW);
    SharedLibrary library(dlopen(file.input.path.c_str(), mode));
    if (!library)
      return createStringError(Twine(dlerror()));
    libraries.push_back(std::move(library));
  }
  erase_if(inputs, std::mem_fn(&NativeInput::implicit));
  if (Error error = exclusively([&] { return grown->native.read(std::move(inputs)); }))
    return error;
  if (Error error = grown->linker->openLibraries())
    return error;
  return exclusively([&] {
    Error unlinked = grown->linker->link(objects, {}).takeError();
    return joinErrors(std::move(unlinked), retryUnresolved());
  });
}

Error Workspace::retryUnresolved() {
  SmallVector<Symbol *, 0> symbols = unresolved.takeVector();
  erase_if(symbols, [](const Symbol *symbol) { return symbol->address && !symbol->isMissing; });
  for (Symbol *symbol : symbols) {
    grown->sources.removeAddress(*symbol);
    symbol->address = symbol->slot = nullptr;
    symbol->isMissing = false;
  }
  Error error = resolve(symbols);
  for (Symbol *symbol : symbols)
    restartWithDependents(*symbol);
  return error;
}

void Workspace::initialize(const Library::MainArguments &arguments) {
  grown->initialize(arguments);
}

void Workspace::finalize() { grown->finalize(); }

Strength Workspace::strengthOf(StringRef name) const {
  const Symbol *symbol = grown->sources.table.find(name);
  return symbol && !symbol->isLocal ? symbol->strength : Strength::Undefined;
}

void *Workspace::find(StringRef name) const {
  return strengthOf(name) > Strength::InlineOnly ? grown->findOwn(name) : nullptr;
}

Expected<void *> Workspace::lookup(StringRef name, const Signature *signature) const {
  Expected<const Symbol &> symbol = findExport(grown->sources.table, name, signature);
  if (!symbol)
    return symbol.takeError();
  return grown->findOwn(symbol->name);
}

bool Workspace::holdsCode(const void *address) const { return grown->arena->holdsCode(address); }

LibraryReport Workspace::report() const { return grown->report(); }

} // namespace hone::jit
