#include "runtime/frontend/Frontend.h"

#include "jit/FatalErrors.h"
#include "passes/DebugInfo.h"
#include "runtime/frontend/Bitcode.h"
#include "runtime/frontend/Clang.h"
#include "runtime/frontend/SourceFile.h"
#include "runtime/frontend/UnitCache.h"

#include "llvm/Support/Threading.h"

#include <atomic>
#include <pthread.h>

using namespace llvm;

namespace hone::runtime {
namespace {

void keepNames(std::vector<std::string> &flags) {
  if (none_of(flags, [](StringRef flag) { return flag.starts_with("-g"); }))
    flags.insert(flags.begin(),
                 {"-g", "-Xclang", "-dwarf-debug-flags", "-Xclang", passes::namesOnlyFlags.str()});
  flags.insert(flags.begin(), "-fno-discard-value-names");
}

/// One source on its way to bitcode.
class Job {
public:
  Job(SourceFile file, const Arguments &arguments, const FrontendOptions &options)
      : source(std::move(file)), flags(arguments.compilerFlagsFor(source.language)),
        leakMemory(options.leakMemory), name(source.name()) {
    if (source.language == Language::Bitcode) {
      unit.bitcode = std::move(source.contents);
      return;
    }
    if (options.keepNames)
      keepNames(flags);
    if (options.cache) {
      cache.emplace(*options.cache, source, flags);
      unit = cache->find();
    }
  }

  bool isDone() const { return unit.bitcode != nullptr; }

  void run() {
    if (Error error = jit::surviveFatalErrors([&] { compile(); }))
      fatalError = toString(std::move(error));
  }

  /// The first thing that went wrong, if anything did.
  Error check() const {
    if (isDone())
      return Error::success();
    return createStringError(describeFirstError(unit.diagnostics, name)
                                 .value_or("cannot compile '" + name + "': " + fatalError));
  }

  Unit unit;

private:
  void compile() {
    bool dependsOnTime = false;
    if (source.language == Language::IRText) {
      unit = assembleIR(source.contents->getMemBufferRef());
    } else {
      ClangResult result = compileWithClang(
          source, flags, cache ? cache->files() : vfs::getRealFileSystem(), leakMemory);
      unit = std::move(result.unit);
      dependsOnTime = result.dependsOnTime;
    }
    if (cache && isDone() && !dependsOnTime)
      cache->save(unit);
  }

  SourceFile source;
  std::vector<std::string> flags;
  bool leakMemory;
  std::string name;
  std::optional<UnitCache> cache;
  std::string fatalError = "the flags ask for something other than one translation unit";
};

/// Runs the jobs on new threads, since the caller's stack may be too small for a compiler. LLVM's
/// thread pools have no say in the stack size, and abort when a thread can't be made.
void runInParallel(ArrayRef<Job *> jobs, unsigned limit) {
  struct Queue {
    ArrayRef<Job *> jobs;
    std::atomic<size_t> next = 0;
  } queue{jobs};
  auto drain = [](void *untyped) -> void * {
    auto &queue = *static_cast<Queue *>(untyped);
    for (size_t index = queue.next++; index < queue.jobs.size(); index = queue.next++)
      queue.jobs[index]->run();
    return nullptr;
  };

  constexpr size_t stackSize = size_t(256) << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);
  const size_t wanted =
      std::min<size_t>({jobs.size(), limit, hardware_concurrency().compute_thread_count()});
  SmallVector<pthread_t> threads;
  for (pthread_t thread;
       threads.size() < wanted && pthread_create(&thread, &attributes, drain, &queue) == 0;)
    threads.push_back(thread);
  pthread_attr_destroy(&attributes);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);
  drain(&queue); // Anything is left only if no thread could be made.
}

} // namespace

Expected<std::vector<Unit>> compileSources(const Arguments &arguments,
                                           const StringMap<std::string> &buffers,
                                           const FrontendOptions &options,
                                           std::vector<Diagnostic> &diagnostics) {
  std::vector<Job> jobs;
  for (const SourceInput &input : arguments.sources) {
    auto buffer = buffers.find(input.name);
    auto source = SourceFile::read(input, buffer == buffers.end() ? nullptr : &buffer->second);
    if (!source)
      return source.takeError();
    jobs.emplace_back(std::move(*source), arguments, options);
  }

  SmallVector<Job *> pending;
  for (Job &job : jobs)
    if (!job.isDone())
      pending.push_back(&job);
  if (!pending.empty())
    runInParallel(pending, options.threads);

  for (const Job &job : jobs)
    append_range(diagnostics, job.unit.diagnostics);
  std::vector<Unit> units;
  for (Job &job : jobs) {
    if (Error error = job.check())
      return error;
    units.push_back(std::move(job.unit));
  }
  return units;
}

} // namespace hone::runtime
