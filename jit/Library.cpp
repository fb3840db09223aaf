#include "jit/Library.h"

#include "jit/Lookup.h"
#include "jit/link/LibraryCalls.h"
#include "jit/specialize/Specialization.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace hone::jit {

void *SpecializedFunction::address() const { return shared->address(); }

Error SpecializedFunction::wait() const { return shared->wait(); }

bool Library::ByContents::operator()(const Recipe *left, const Recipe *right) const {
  return *left < *right;
}

Library::Library(Services &services, std::unique_ptr<Program> program) : services(services) {
  versions.push_back(std::move(program));
}

Library::~Library() {
  // A destructor may reach any version, through an address that the host holds.
  for (const std::unique_ptr<Program> &version : reverse(versions))
    version->finalize();
}

Program &Library::current() const {
  const std::lock_guard lock(mutex);
  return *versions.back();
}

void Library::initialize(const MainArguments &arguments) { current().initialize(arguments); }

void *Library::giveOut(const Symbol &symbol) {
  Entry entry{versions.back().get(), &symbol};
  if (const Symbol &definition = definitionOf(symbol);
      definition.isCallable || definition.kind == Symbol::Kind::External)
    entry = entries.try_emplace(symbol.name, entry).first->second;
  return entry.program->findOwn(symbol.name);
}

Expected<void *> Library::lookup(StringRef name, const Signature *signature) {
  const std::lock_guard lock(mutex);
  Expected<const Symbol &> symbol = findExport(versions.back()->sources.table, name, signature);
  if (!symbol)
    return symbol.takeError();
  return giveOut(*symbol);
}

bool Library::defines(StringRef name) const {
  return !findExports(current().sources.table, name).empty();
}

void *Library::exportSymbol(StringRef name) {
  const std::lock_guard lock(mutex);
  const Symbol *symbol = versions.back()->sources.table.find(name);
  return symbol && isExported(*symbol) && !symbol->isHidden ? giveOut(*symbol) : nullptr;
}

Error Library::compile(StringRef name) {
  Program &program = current();
  Expected<const Symbol &> symbol = findExport(program.sources.table, name, nullptr);
  if (!symbol)
    return symbol.takeError();
  const Symbol &definition = definitionOf(*symbol);
  if (!definition.isCallable && definition.kind != Symbol::Kind::External)
    return createStringError("'" + demangle(symbol->name) + "' is not a function");
  return program.compile(*program.sources.table.find(definition.name));
}

Error Library::compileAll() { return current().compileAll(); }

Expected<SpecializedFunction> Library::specialize(StringRef name, const Signature &signature,
                                                  const SpecializationRequest &request) {
  // On this thread, which may hold the lock that it takes.
  findLibraryCalls();
  std::unique_lock lock(mutex);
  Program &program = *versions.back();
  const size_t version = versions.size();
  Expected<const Symbol &> symbol = findExport(program.sources.table, name, &signature);
  if (!symbol)
    return symbol.takeError();
  Expected<Recipe> recipe = Recipe::create(*symbol, signature, request);
  if (!recipe)
    return recipe.takeError();
  Expected<std::shared_ptr<Specialization>> shared = share(std::move(*recipe), giveOut(*symbol));
  if (!shared)
    return shared.takeError();
  lock.unlock();
  (*shared)->follow(program, version);
  return SpecializedFunction(std::move(*shared));
}

Expected<std::shared_ptr<Specialization>> Library::share(Recipe recipe, void *generic) {
  if (const auto found = specializations.find(&recipe); found != specializations.end()) {
    if (std::shared_ptr<Specialization> existing = found->second.lock())
      return existing;
    specializations.erase(found);
  }
  auto made = Specialization::create(services, std::move(recipe), generic);
  if (!made)
    return made.takeError();
  std::shared_ptr<Specialization> shared(made->release(), std::bind_front(&Library::release, this));
  specializations.emplace(&shared->recipe, shared);
  return shared;
}

void Library::release(Specialization *specialization) {
  const std::unique_ptr<Specialization> owner(specialization);
  const std::lock_guard lock(mutex);
  // An equal request may have taken its place already.
  if (const auto found = specializations.find(&owner->recipe);
      found != specializations.end() && found->first == &owner->recipe)
    specializations.erase(found);
}

Expected<std::vector<Library::Forward>> Library::planForwards(const Program &successor) const {
  std::vector<Forward> forwards;
  DenseMap<const Symbol *, const Symbol *> replacements;
  for (const auto &[name, entry] : entries) {
    auto refuse = [&](const Twine &reason) {
      return createStringError("cannot replace '" + demangle(name) +
                               "', which is in use: " + reason);
    };
    const Symbol *found = successor.sources.table.find(name);
    if (!found || !isExported(*found))
      return refuse("the new version doesn't define it");
    const Symbol &before = definitionOf(*entry.symbol), &after = definitionOf(*found);
    if (!before.slot || before.kind == Symbol::Kind::External || after.kind != before.kind)
      return refuse("it is not an ordinary function of both versions' IR");
    if (after.signature != before.signature)
      return refuse("it has changed from " + before.signature + " to " + after.signature);
    if (after.structureSizes != before.structureSizes)
      return refuse("a structure that it takes or returns has changed its size");
    if (replacements.try_emplace(&before, &after).first->second != &after)
      return refuse("it no longer shares its address with its alias");
    forwards.push_back({{entry.program, &before}, after.address});
  }
  return forwards;
}

Error Library::reload(LibraryInputs inputs, const MainArguments &arguments) {
  const std::lock_guard turn(reloading);
  inputs.strict = true;
  std::unique_ptr<Program> successor;
  if (Error error = Program::load(services, std::move(inputs)).moveInto(successor))
    return error;
  std::unique_lock lock(mutex);
  if (Error error = planForwards(*successor).takeError())
    return error;
  lock.unlock();
  // If a constructor throws, the exception may need the new version's code.
  Program *starting = successor.release();
  starting->initialize(arguments);
  successor.reset(starting);

  // More addresses may have been given out meanwhile.
  lock.lock();
  Expected<std::vector<Forward>> forwards = planForwards(*successor);
  if (!forwards)
    return forwards.takeError();
  Program &previous = *versions.back(), &next = *versions.emplace_back(std::move(successor));
  const size_t version = versions.size();
  const auto followers = to_vector(make_second_range(specializations));
  lock.unlock();

  previous.retire();
  for (const auto &[from, to] : *forwards)
    from.program->forward(*from.symbol, to);
  for (const std::weak_ptr<Specialization> &follower : followers)
    if (const std::shared_ptr<Specialization> specialization = follower.lock())
      specialization->follow(next, version);
  previous.saveToCache();
  return Error::success();
}

LibraryReport Library::report() const {
  std::unique_lock lock(mutex);
  const Program &program = *versions.back();
  const size_t reloads = versions.size() - 1;
  const auto held = to_vector(make_second_range(specializations));
  lock.unlock();

  LibraryReport report = program.report();
  report.reloads = reloads;
  report.specializations = held.size();
  for (const std::weak_ptr<Specialization> &each : held) {
    const std::shared_ptr<Specialization> shared = each.lock();
    const Symbol *symbol = shared ? program.sources.table.find(shared->recipe.function) : nullptr;
    if (!symbol || !shared->code())
      continue;
    const StringRef name = sourceName(definitionOf(*symbol).name);
    for (FunctionReport &function : report.functions)
      if (function.name == name)
        function.requested.emplace_back(shared, shared->code());
  }
  return report;
}

void Library::saveToCache() { current().saveToCache(); }

} // namespace hone::jit
