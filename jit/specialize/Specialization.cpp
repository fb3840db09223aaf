#include "jit/specialize/Specialization.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace hone::jit {

Specialization::Specialization(Services &services, Recipe recipe, void *generic)
    : recipe(std::move(recipe)), services(services), generic(generic) {}

Specialization::~Specialization() { services.requests.cancel(this); }

Expected<std::unique_ptr<Specialization>> Specialization::create(Services &services, Recipe recipe,
                                                                 void *generic) {
  std::unique_ptr<Specialization> made(new Specialization(services, std::move(recipe), generic));
  if (Error error = made->createStub())
    return error;
  return made;
}

Error Specialization::createStub() {
  constexpr Arena::Capacity capacity{size_t(32) << 20, size_t(1) << 20};
  if (Error error = Arena::create(services.codeBudget, capacity, generic).moveInto(arena))
    return error;
  constexpr size_t count = sharedStubCount + 1;
  std::array<char, count * stubSize> code;
  char *table = nullptr, *data = nullptr;
  if (Error error =
          joinErrors(arena->allocateCode(code.size(), Align(stubSize)).moveInto(table),
                     arena->allocateData(count * sizeof(void *), Align(8)).moveInto(data)))
    return error;
  auto **slots = reinterpret_cast<void **>(data);
  stub = table + sharedStubCount * stubSize;
  slot = slots + sharedStubCount;
  *slot = generic;
  writeStubs(code, reinterpret_cast<uintptr_t>(table), slots, *this);
  return arena->write(table, code);
}

void Specialization::follow(Program &program, size_t version) {
  const std::lock_guard lock(mutex);
  if (version <= followedVersion)
    return;
  followedVersion = version;
  services.requests.cancel(this);
  __atomic_store_n(slot, generic, __ATOMIC_RELEASE);
  services.requests.submit(this,
                           std::bind_front(&Specialization::compile, this, std::ref(program)));
}

Error Specialization::wait() {
  const std::lock_guard lock(mutex);
  services.requests.finish(this);
  if (failure.empty())
    return Error::success();
  return createStringError("cannot specialize '" + demangle(recipe.function) + "': " + failure);
}

void Specialization::compile(Program &program, Toolchain &toolchain) {
  const Clock::time_point began = Clock::now();
  // A context never forgets a constant, so each compile has a new one.
  Compiler compiler(program.sources, toolchain);
  Expected<Code> code = recipe.compile(compiler, toolchain);
  if (code && code->object.empty())
    return;
  failure = toString(code ? install(program, std::move(*code)) : code.takeError());
  if (services.options.onEvent)
    services.options.onEvent({recipe.function, Tier::Specialized, secondsSince(began), failure,
                              CompileEvent::Thread::JobQueue});
}

Error Specialization::install(Program &program, Code code) {
  Linker::Hooks hooks{.findOwn =
                          [this, &program](StringRef name) {
                            return name == genericName ? generic : program.find(name);
                          },
                      .findSubstitute = [](StringRef) { return nullptr; },
                      .withDynamicLinker = [](function_ref<void()> errand) { errand(); },
                      .mayUseProcess = [](StringRef) { return false; }};
  Expected<std::unique_ptr<Linker>> linker =
      Linker::create(*arena, noFiles, program.sources.dataLayout, std::move(hooks));
  if (!linker)
    return linker.takeError();
  Expected<std::vector<void *>> entry =
      (*linker)->link({{code.object, recipe.function}}, {specializedName});
  if (!entry)
    return entry.takeError();
  Installed &added = installed.emplace_back(Installed{std::move(*linker), std::move(code.ir), {}});
  added.report = {entry->front(), added.ir, {}};
  latest = &added.report;
  __atomic_store_n(slot, entry->front(), __ATOMIC_RELEASE);
  return Error::success();
}

} // namespace hone::jit
