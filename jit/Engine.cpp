#include "jit/Engine.h"

#include "jit/FatalErrors.h"
#include "jit/Program.h"
#include "jit/Threads.h"
#include "jit/inspect/Perf.h"
#include "jit/native/NativeLibrary.h"
#include "jit/workspace/Workspace.h"

#include <pthread.h>

using namespace llvm;

namespace hone::jit {
namespace {

/// A child has none of the compile threads, so none may be in the middle of a job when it is made.
class ForkGuard {
public:
  static void add(Services &services) {
    static std::once_flag once;
    std::call_once(once, [] { pthread_atfork(before, [] { after(false); }, [] { after(true); }); });
    const std::lock_guard lock(mutex);
    engines.push_back(&services);
  }

  static void remove(Services &services) {
    const std::lock_guard lock(mutex);
    std::erase(engines, &services);
  }

  static void before() {
    if (depth++)
      return;
    uninterrupted = new (storage) Uninterrupted;
    mutex.lock();
    for (Services *services : engines) {
      services->requests.beforeFork();
      services->scheduler.beforeFork();
      services->worker.beforeFork();
    }
  }

  static void after(bool inChild) {
    if (--depth)
      return;
    const int forkError = errno;
    for (Services *services : engines) {
      services->worker.afterFork(inChild);
      services->scheduler.afterFork(inChild);
      services->requests.afterFork();
    }
    mutex.unlock();
    std::destroy_at(uninterrupted);
    errno = forkError;
  }

private:
  static inline thread_local unsigned depth = 0;
  static inline std::mutex mutex;
  static inline std::vector<Services *> engines;
  /// To register a thread's destructor, glibc would take the dynamic linker's lock.
  alignas(Uninterrupted) static inline thread_local std::byte storage[sizeof(Uninterrupted)];
  static inline thread_local Uninterrupted *uninterrupted = nullptr;
};

} // namespace

Expected<std::unique_ptr<Engine>> Engine::create(EngineOptions options) {
  initializeTarget();
  Expected<Cpu> cpu = selectCpu(options.cpu);
  if (!cpu)
    return cpu.takeError();
  if (Error error = options.perf ? startPerf() : Error::success())
    return error;
  auto services = std::make_unique<Services>(std::move(options), std::move(*cpu));
  // First, since the other handlers pass on what isn't theirs.
  if (services->options.crashBacktrace)
    services->crashBacktrace.emplace(services->worker);
  if (services->options.catchReaderCrashes)
    surviveCrashes();
  return std::unique_ptr<Engine>(new Engine(std::move(services)));
}

Engine::Engine(std::unique_ptr<Services> services) : services(std::move(services)) {
  ForkGuard::add(*this->services);
}

Engine::~Engine() { ForkGuard::remove(*services); }

Expected<std::unique_ptr<Library>> Engine::load(LibraryInputs inputs) {
  Expected<std::unique_ptr<Program>> program = Program::load(*services, std::move(inputs));
  if (!program)
    return program.takeError();
  return std::make_unique<Library>(*services, std::move(*program));
}

Expected<std::unique_ptr<Workspace>> Engine::createWorkspace(LibraryInputs inputs) {
  Expected<std::unique_ptr<Program>> program = Program::load(*services, std::move(inputs));
  if (!program)
    return program.takeError();
  return std::make_unique<Workspace>(std::move(*program));
}

std::unique_ptr<NativeLibrary> Engine::openNative(const native::Binary &binary) {
  return std::make_unique<NativeLibrary>(*services, binary);
}

void Engine::waitForCompiles() {
  services->requests.waitUntilIdle();
  services->scheduler.waitUntilIdle();
}

uint64_t Engine::codeSize() const { return services->codeBudget.used(); }

void Engine::beforeFork() { ForkGuard::before(); }

void Engine::afterFork(bool inChild) { ForkGuard::after(inChild); }

void Engine::releaseThreads() {
  services->scheduler.release();
  services->worker.release();
}

} // namespace hone::jit
