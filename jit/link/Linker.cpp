#include "jit/link/Linker.h"

#include "jit/inspect/CodeMap.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ObjectFileInterface.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/TargetParser/Host.h"

#include <dlfcn.h>
#include <map>

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = NativeInput::Kind;

orc::ExecutorSymbolDef absolute(void *address) {
  return {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
}

Error defineAll(orc::LLJIT &jit, orc::SymbolMap symbols) {
  return symbols.empty() ? Error::success()
                         : jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols)));
}

std::string describe(Error error) {
  std::string text;
  handleAllErrors(
      std::move(error),
      [&](const orc::SymbolsNotFound &missing) {
        for (const orc::SymbolStringPtr &name : missing.getSymbols())
          text += "undefined symbol '" + demangle(*name) + "'\n";
      },
      [](const orc::FailedToMaterialize &) {},
      [&](const ErrorInfoBase &other) { text += other.message() + '\n'; });
  return text;
}

/// By priority, then in the order of `objects`. Archives' members come after those.
std::vector<void *> flatten(ArrayRef<LinkRecorder::FunctionArray> arrays,
                            ArrayRef<std::string> objects) {
  std::map<std::pair<int, size_t>, std::vector<void *>> byPriority;
  for (const auto &[priority, object, range] : arrays)
    append_range(byPriority[{priority, find(objects, object) - objects.begin()}],
                 make_range(range.Start.toPtr<void **>(), range.End.toPtr<void **>()));
  std::vector<void *> functions;
  for (const auto &group : make_second_range(byPriority))
    append_range(functions, group);
  return functions;
}

class Generator : public orc::DefinitionGenerator {
public:
  using Generate = std::function<Error(orc::LookupState &, const orc::SymbolLookupSet &)>;
  explicit Generator(Generate generate) : generate(std::move(generate)) {}

  Error tryToGenerate(orc::LookupState &state, orc::LookupKind, orc::JITDylib &,
                      orc::JITDylibLookupFlags, const orc::SymbolLookupSet &symbols) override {
    return generate(state, symbols);
  }

private:
  Generate generate;
};

} // namespace

Linker::Linker(Arena &arena, NativeFiles &native, Hooks hooks)
    : arena(arena), native(native), hooks(std::move(hooks)),
      recorder(std::make_shared<LinkRecorder>()) {
  recorder->findKnown = this->hooks.findOwn;
  recorder->isLate = [this](StringRef name) { return isLate(name); };
}

Linker::~Linker() {
  for (NativeFile &file : native.files)
    file.members.reset();
}

Expected<std::unique_ptr<Linker>> Linker::create(Arena &arena, NativeFiles &native,
                                                 const DataLayout &dataLayout, Hooks hooks) {
  std::unique_ptr<Linker> linker(new Linker(arena, native, std::move(hooks)));
  auto createLayer =
      [&](orc::ExecutionSession &session) -> Expected<std::unique_ptr<orc::ObjectLayer>> {
    auto layer = std::make_unique<orc::ObjectLinkingLayer>(session, arena);
    auto unwinding = orc::EHFrameRegistrationPlugin::Create(session);
    if (!unwinding)
      return unwinding.takeError();
    layer->addPlugin(std::move(*unwinding))
        .addPlugin(linker->recorder)
        .addPlugin(createCodeMapPlugin());
    return layer;
  };
  // Only objects are added. Unlike the default compiler, this one costs nothing until it is used.
  auto createCompiler = [](orc::JITTargetMachineBuilder machine)
      -> Expected<std::unique_ptr<orc::IRCompileLayer::IRCompiler>> {
    return std::make_unique<orc::ConcurrentIRCompiler>(std::move(machine));
  };
  if (Error error = orc::LLJITBuilder()
                        .setJITTargetMachineBuilder(
                            orc::JITTargetMachineBuilder(Triple(sys::getProcessTriple())))
                        .setDataLayout(dataLayout)
                        .setObjectLinkingLayerCreator(createLayer)
                        .setCompileFunctionCreator(createCompiler)
                        .setLinkProcessSymbolsByDefault(false)
                        .setPlatformSetUp(orc::setUpInactivePlatform)
                        .create()
                        .moveInto(linker->jit))
    return error;
  linker->jit->getExecutionSession().setErrorReporter(
      [self = linker.get()](Error error) { self->causes += describe(std::move(error)); });
  for (auto step : {&Linker::search, &Linker::substitute})
    linker->jit->getMainJITDylib().addGenerator(
        std::make_unique<Generator>(std::bind_front(step, linker.get())));
  return linker;
}

Error Linker::define(ArrayRef<std::pair<StringRef, void *>> symbols) {
  const std::lock_guard lock(mutex);
  orc::SymbolMap map;
  for (auto [name, address] : symbols)
    map[jit->getExecutionSession().intern(name)] = absolute(address);
  return defineAll(*jit, std::move(map));
}

Expected<std::vector<void *>> Linker::link(ArrayRef<MemoryBufferRef> objects,
                                           ArrayRef<StringRef> names) {
  const std::lock_guard lock(mutex);
  if (names.empty()) {
    for (MemoryBufferRef object : objects)
      linkOrder.push_back(object.getBufferIdentifier().str());
    if (Error error =
            objects.size() > 1 ? recorder->sections.plan(objects, arena) : Error::success())
      return error;
  }
  // ORC links an object when one of its symbols is wanted.
  orc::SymbolNameSet triggers;
  for (MemoryBufferRef object : objects) {
    auto interface = orc::getObjectFileInterface(jit->getExecutionSession(), object);
    if (!interface)
      return createFileError(object.getBufferIdentifier(), interface.takeError());
    // An object that only adds to a named section has no symbol of its own to be wanted by.
    if (interface->SymbolFlags.empty())
      orc::addInitSymbol(*interface, jit->getExecutionSession(), object.getBufferIdentifier());
    if (names.empty())
      triggers.insert_range(make_first_range(interface->SymbolFlags));
    if (Error error = jit->getObjLinkingLayer().add(jit->getMainJITDylib(),
                                                    MemoryBuffer::getMemBuffer(object, false),
                                                    std::move(*interface)))
      return createFileError(object.getBufferIdentifier(), std::move(error));
  }
  return lookUp(names, orc::SymbolLookupFlags::RequiredSymbol, std::move(triggers));
}

Expected<std::vector<void *>> Linker::find(ArrayRef<StringRef> names) {
  const std::lock_guard lock(mutex);
  return lookUp(names, orc::SymbolLookupFlags::WeaklyReferencedSymbol);
}

Expected<std::vector<void *>> Linker::lookUp(ArrayRef<StringRef> names,
                                             orc::SymbolLookupFlags flags,
                                             orc::SymbolNameSet triggers) {
  orc::ExecutionSession &session = jit->getExecutionSession();
  for (StringRef name : names)
    triggers.erase(session.intern(name));
  auto wanted = orc::SymbolLookupSet(triggers, orc::SymbolLookupFlags::WeaklyReferencedSymbol);
  for (StringRef name : names)
    wanted.add(session.intern(name), flags);
  causes.clear();
  Expected<orc::SymbolMap> found = session.lookup(
      {{&jit->getMainJITDylib(), orc::JITDylibLookupFlags::MatchAllSymbols}}, std::move(wanted));
  if (!found) {
    causes += describe(found.takeError());
    return createStringError(causes.empty() ? "it needs code that failed to link"
                                            : StringRef(causes).trim());
  }
  std::vector<void *> addresses;
  for (StringRef name : names)
    addresses.push_back(found->lookup(session.intern(name)).getAddress().toPtr<void *>());
  return addresses;
}

bool Linker::isLate(StringRef name) const {
  const NativeFile *provider = librariesWanted ? nullptr : native.providerOf(name);
  return provider && provider->is(Kind::SharedLibrary);
}

Error Linker::searchArchive(NativeFile &archive, orc::LookupState &state,
                            const orc::SymbolLookupSet &symbols) {
  if (!archive.members)
    if (Error error = orc::StaticLibraryDefinitionGenerator::Load(jit->getObjLinkingLayer(),
                                                                  archive.input.path.c_str())
                          .moveInto(archive.members))
      return error;
  return archive.members->tryToGenerate(state, orc::LookupKind::Static, jit->getMainJITDylib(),
                                        orc::JITDylibLookupFlags::MatchAllSymbols, symbols);
}

Error Linker::search(orc::LookupState &state, const orc::SymbolLookupSet &symbols) {
  orc::SymbolMap found;
  SmallMapVector<NativeFile *, orc::SymbolLookupSet, 2> fromArchives;
  SmallVector<std::pair<orc::SymbolStringPtr, NativeFile *>> shared;
  for (const auto &[name, flags] : symbols) {
    void *bound = recorder->sections.findBound(*name);
    NativeFile *provider = native.providerOf(*name);
    if (void *address = bound ? bound : hooks.findOwn(*name))
      found[name] = absolute(address);
    else if (provider && provider->is(Kind::Archive))
      fromArchives[provider].add(name, flags);
    else if (!absent.contains(*name))
      shared.emplace_back(name, provider);
  }

  orc::SymbolLookupSet rest;
  if (!shared.empty())
    hooks.withDynamicLinker([&] {
      for (auto &[name, provider] : shared) {
        // A library that was loaded earlier may stand in for this one, as it would natively. One
        // whose constructor is still running is in no scope yet, but can be opened again.
        const SharedLibrary library(
            provider && !provider->yieldsToProcess
                ? dlopen(provider->input.path.c_str(), RTLD_LAZY | RTLD_NOLOAD)
                : nullptr);
        const bool isVisible = provider || hooks.mayUseProcess(*name);
        if (void *address = isVisible ? findSymbol(library.get(), *name) : nullptr)
          found[name] = absolute(address);
        else
          rest.add(name, orc::SymbolLookupFlags::WeaklyReferencedSymbol);
      }
    });
  if (Error error = defineAll(*jit, std::move(found)))
    return error;

  for (const auto &entry : rest)
    absent.insert(*entry.first);
  for (NativeFile &file : native.files)
    if (file.input.implicit && file.is(Kind::Archive) && !rest.empty())
      fromArchives[&file] = rest;
  for (auto &[archive, wanted] : fromArchives)
    if (Error error = searchArchive(*archive, state, wanted))
      return error;
  return Error::success();
}

Error Linker::substitute(orc::LookupState &, const orc::SymbolLookupSet &symbols) {
  orc::SymbolMap found;
  for (const auto &[name, flags] : symbols)
    if (void *address = hooks.findSubstitute(*name))
      found[name] = absolute(address);
  return defineAll(*jit, std::move(found));
}

Error Linker::openLibraries() {
  librariesWanted = true;
  for (NativeFile &file : native.files) {
    if (!file.is(Kind::SharedLibrary) || file.input.implicit || file.library)
      continue;
    file.yieldsToProcess =
        SharedLibrary(dlopen(file.input.path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) != nullptr;
    if (Error error = openLibrary(file.input.path).moveInto(file.library))
      return error;
  }
  const std::lock_guard lock(mutex);
  absent.clear();
  for (const auto &[address, name, addend] : std::exchange(recorder->latePointers, {})) {
    const NativeFile &provider = *native.providerOf(name);
    const uintptr_t value =
        addend + reinterpret_cast<uintptr_t>(
                     findSymbol(provider.yieldsToProcess ? nullptr : provider.library.get(), name));
    if (Error error = arena.write(address, {reinterpret_cast<const char *>(&value), sizeof value}))
      return error;
  }
  return Error::success();
}

std::vector<void *> Linker::takeConstructors() {
  const std::lock_guard lock(mutex);
  return flatten(std::exchange(recorder->constructors, {}), linkOrder);
}

std::vector<void *> Linker::takeDestructors() {
  const std::lock_guard lock(mutex);
  std::vector<void *> functions = flatten(std::exchange(recorder->destructors, {}), linkOrder);
  std::ranges::reverse(functions);
  return functions;
}

} // namespace hone::jit
