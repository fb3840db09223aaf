// Watches every binary from `hone cc` in the process, on one thread, and loads the JIT for the
// first that gets hot. Constructors and destructors call it while they hold the dynamic linker's
// lock, so nothing that needs that lock is done under the agent's own.

#include "agent/Agent.h"

#include "agent/Process.h"

#include <cerrno>
#include <cstdlib>
#include <dlfcn.h>
#include <new>
#include <pthread.h>
#include <sys/auxv.h>
#include <utility>

using namespace std::chrono_literals;
using std::chrono::microseconds;

namespace hone::native {
namespace {

constexpr microseconds shortestWait = 1ms, longestWait = 250ms;
/// Roughly instructions. A few milliseconds' worth, so that a short run never loads the JIT.
constexpr uint64_t hotWork = 10'000'000;
/// A binary that does less than this keeps under about 1% of a core.
constexpr uint64_t coolWorkPerMicrosecond = 30;

microseconds now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return std::chrono::seconds(time.tv_sec) + microseconds(time.tv_nsec / 1000);
}

/// A binary that is loaded, or an optimizer that has been closed.
struct Entry {
  Entry *next;
  Binary binary;
  Optimizer *optimizer = nullptr;
  microseconds due = now() + shortestWait, wait = shortestWait;
  /// The work that its counts held at the last look, and how much of it was done while it was busy.
  uint64_t counted = 0, busyWork = 0;
  bool isCounting = false;
  bool isWatched = true;
  /// Set once its destructor has run, and once another has been loaded in its place.
  bool isDetached = false, isReplaced = false;

  void setCounting(bool wanted) {
    // An optimizer opens them by itself.
    if (std::exchange(isCounting, wanted) != wanted || optimizer)
      binary.forEachDefinition([&](const Definition &definition) {
        for (uint32_t site = 0; site < definition.siteCount; ++site)
          native::setCounting(definition.unit.get()->gates.get()[definition.firstSite + site],
                              wanted);
      });
  }

  /// Looks at its counts, and says when to look again.
  bool isHot() {
    uint64_t work = 0;
    binary.forEachDefinition([&](const Definition &definition) {
      const uint32_t *count = definition.unit.get()->counts.get() + definition.firstSite;
      for (const Site &site : definition.sites())
        work += uint64_t(site.weight) * __atomic_load_n(count++, __ATOMIC_RELAXED);
    });
    const uint64_t added = work - std::min(work, std::exchange(counted, work));
    const bool isBusy = added >= coolWorkPerMicrosecond * wait.count();
    busyWork = isBusy ? busyWork + added : 0;
    wait = isBusy || !isCounting ? wait : std::min(2 * wait, longestWait);
    due = now() + wait;
    setCounting(true);
    return busyWork >= hotWork;
  }
};

class Agent {
public:
  void attach(const Binary &binary) {
    const auto executable = Binary::containing(reinterpret_cast<void *>(getauxval(AT_PHDR)));
    const Locked locked(*this);
    if (!environment) {
      environment = copyEnvironment();
      host = executable;
      pthread_atfork([] { self.beforeFork(); }, [] { self.afterFork(false); },
                     [] { self.afterFork(true); });
    }
    for (Entry *old = entries; old; old = old->next)
      old->isReplaced |= old->isDetached && binary.contains(old->binary.identity());
    if (binary.shadowsCLibrary())
      loadMode |= RTLD_DEEPBIND;
    Entry *entry = environment ? add(binary) : nullptr;
    if (!entry)
      return;
    // Tests want every function compiled from its first call.
    if (isTiering("stress"))
      if (optimize(*entry); entry->optimizer)
        step(*entry);
    wake();
  }

  void detach(const void *inBinary) {
    const Locked locked(*this);
    for (Entry *entry = entries; entry; entry = entry->next)
      if (!entry->isDetached && entry->binary.contains(inBinary)) {
        close(*entry);
        entry->isDetached = true;
        entry->due = now() + shortestWait;
        entry->wait = shortestWait;
        if (entry->optimizer)
          pthread_cond_signal(&changed);
      }
  }

  bool adopt(const void *inBinary, Optimizer &optimizer) {
    const Locked locked(*this);
    Entry *entry = find([&](const Entry &entry) { return entry.binary.contains(inBinary); });
    if (entry)
      entry = renew(*entry);
    if (entry)
      entry->optimizer = &optimizer;
    return entry;
  }

  void disown(Optimizer &optimizer) {
    const Locked locked(*this);
    if (Entry *entry = find([&](const Entry &entry) { return entry.optimizer == &optimizer; }))
      renew(*entry);
  }

  static bool isTiering(const char *name) {
    const char *tiering = secure_getenv("HONE_TIERING");
    return tiering && std::strcmp(tiering, name) == 0;
  }

  static Agent self;

private:
  class Locked {
  public:
    explicit Locked(Agent &agent) : mutex(agent.mutex) { pthread_mutex_lock(&mutex); }
    ~Locked() { pthread_mutex_unlock(&mutex); }

  private:
    pthread_mutex_t &mutex;
  };

  template <typename Work> auto unlocked(Work work) {
    pthread_mutex_unlock(&mutex);
    auto result = work();
    pthread_mutex_lock(&mutex);
    return result;
  }

  Entry *add(const Binary &binary) {
    void *memory = std::malloc(sizeof(Entry));
    return memory ? entries = new (memory) Entry{entries, binary} : nullptr;
  }

  template <typename Predicate> Entry *find(Predicate matches) {
    Entry *entry = entries;
    while (entry && !(entry->isWatched && matches(*entry)))
      entry = entry->next;
    return entry;
  }

  static void close(Entry &entry) {
    if (!std::exchange(entry.isWatched, false))
      return;
    if (entry.optimizer)
      entry.optimizer->close();
    entry.setCounting(false);
    entry.due = Optimizer::never;
  }

  /// The old entry stays until its binary is unloaded, since its optimizer's code may be running.
  Entry *renew(Entry &entry) {
    close(entry);
    pthread_cond_signal(&changed);
    return add(entry.binary);
  }

  void wake() {
    if (isRunning)
      pthread_cond_signal(&changed);
    else
      isRunning = startQuietThread([](void *) -> void * {
        pthread_setname_np(pthread_self(), "hone");
        lowerPriority();
        self.watch();
        return nullptr;
      });
  }

  void waitUntil(microseconds deadline) {
    const timespec time{deadline / 1s, (deadline % 1s) / 1ns};
    pthread_cond_clockwait(&changed, &mutex, CLOCK_MONOTONIC, &time);
  }

  void watch() {
    const Locked locked(*this);
    // A process ends with its last thread, which mustn't be one of hone's.
    while ((entries || jit) && !hasMainThreadEnded()) {
      microseconds next = now() + longestWait;
      for (Entry *entry = entries, *following; entry; entry = following) {
        // Only this thread removes entries, and others add them at the front.
        following = entry->next;
        if (entry->due <= now() && !visit(*entry))
          remove(*entry);
        else
          next = std::min(next, entry->due);
      }
      waitUntil(entries ? std::min(next, entries->due) : next);
    }
    isRunning = false;
    stopCounting();
    if (jit)
      unlocked([&] { return jit->releaseThreads(), 0; });
  }

  void stopCounting() {
    for (Entry *entry = entries; entry; entry = entry->next)
      if (entry->isWatched)
        entry->setCounting(false);
  }

  /// Returns whether the entry is still needed.
  bool visit(Entry &entry) {
    if (entry.isDetached) {
      // Destructors also run at exit, while other threads go on. Nothing is unloaded then.
      entry.wait = std::min(2 * entry.wait, longestWait);
      entry.due = now() + entry.wait;
      return entry.optimizer && !entry.isReplaced && isLoaded(entry.binary.identity());
    }
    if (!entry.optimizer && entry.isHot())
      optimize(entry);
    if (entry.optimizer && entry.isWatched)
      step(entry);
    return true;
  }

  void remove(Entry &entry) {
    Entry **link = &entries;
    while (*link != &entry)
      link = &(*link)->next;
    *link = entry.next;
    if (entry.optimizer)
      unlocked([&] { return entry.optimizer->destroy(), 0; });
    std::free(&entry);
  }

  void optimize(Entry &entry) {
    if (!std::exchange(hasSoughtJit, true)) {
      isLoadingJit = true;
      jit = unlocked([&, mode = loadMode] { return loadJit(mode); });
      isLoadingJit = false;
      pthread_cond_broadcast(&changed);
    }
    if (!entry.isWatched)
      return;
    entry.optimizer = jit ? jit->open(entry.binary) : nullptr;
    if (entry.optimizer)
      return;
    entry.setCounting(false);
    entry.due = Optimizer::never;
  }

  Jit *loadJit(int mode) const {
    void *library = dlopen(HONE_LIBRARY, mode);
    auto *start = reinterpret_cast<decltype(hone_start_for_agent) *>(
        library ? dlsym(library, "hone_start_for_agent") : nullptr);
    if (!start) {
      // On a host's thread, the error would be left for the program to find.
      dlerror();
      return nullptr;
    }
    return start(agentVersion, environment);
  }

  void step(Entry &entry) {
    const microseconds wait = unlocked([&] { return entry.optimizer->step(); });
    if (entry.isWatched)
      entry.due = wait == Optimizer::never ? wait : now() + wait;
  }

  /// The wait has an end, since this thread may hold the lock that the load is waiting for.
  void beforeFork() {
    pthread_mutex_lock(&mutex);
    for (const microseconds deadline = now() + 1s; isLoadingJit && now() < deadline;)
      waitUntil(deadline);
    if (jit)
      jit->beforeFork();
  }

  void afterFork(bool inChild) {
    const int forkError = errno;
    if (jit)
      jit->afterFork(inChild);
    if (inChild) {
      changed = PTHREAD_COND_INITIALIZER;
      isRunning = isLoadingJit = false;
      // A daemon does all its work in a child, but a sandbox's child has to have one thread.
      if (entries && !(host && host->changesNamespaces()))
        wake();
      else
        stopCounting();
    }
    pthread_mutex_unlock(&mutex);
    errno = forkError;
  }

  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
  Entry *entries = nullptr;
  char **environment = nullptr;
  std::optional<Binary> host;
  int loadMode = RTLD_NOW;
  Jit *jit = nullptr;
  bool isRunning = false, hasSoughtJit = false, isLoadingJit = false;
};

constinit Agent Agent::self;

void detach(const void *inBinary) {
  const int error = errno;
  Agent::self.detach(inBinary);
  errno = error;
}

} // namespace
} // namespace hone::native

using namespace hone::native;

// NOLINTNEXTLINE(readability-identifier-naming): binaries know it by this name.
extern "C" [[gnu::visibility("default")]] auto *hone_agent_attach(const void *inBinary) {
  const std::optional<Binary> binary = Binary::containing(inBinary);
  if (binary && !Agent::isTiering("baseline") && !binary->changesNamespaces() && hasAddressSpace())
    Agent::self.attach(*binary);
  return &detach;
}

bool hone_agent_adopt(uint32_t version, const void *inBinary, Optimizer *optimizer) {
  return version == agentVersion && Agent::self.adopt(inBinary, *optimizer);
}

void hone_agent_disown(Optimizer *optimizer) { Agent::self.disown(*optimizer); }
