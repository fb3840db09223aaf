#include "jit/workspace/ProgramThreads.h"

#include "jit/CallsProgram.h"

#include <csignal>
#include <memory>
#include <thread>

#define START_STANDARD_THREAD                                                                      \
  "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE"

namespace hone::jit {

/// The private member `std::thread::_M_start_thread`.
void startStandardThread(std::thread *, std::thread::_State_ptr,
                         void (*)()) asm(START_STANDARD_THREAD);

namespace {

class HandlerStack {
public:
  HandlerStack() {
    const stack_t stack{memory.get(), 0, size};
    sigaltstack(&stack, &earlier);
  }
  ~HandlerStack() { sigaltstack(&earlier, nullptr); }

private:
  static constexpr size_t size = 64 << 10;
  std::unique_ptr<char[]> memory = std::make_unique_for_overwrite<char[]>(size);
  stack_t earlier{};
};

/// It lasts until the thread ends, even if that is by `pthread_exit`.
void provideHandlerStack() { thread_local const HandlerStack stack; }

struct PosixWork {
  void *(*function)(void *);
  void *argument;
};

CALLS_PROGRAM void *runPosixWork(void *owned) {
  const PosixWork work = *std::unique_ptr<PosixWork>(static_cast<PosixWork *>(owned));
  provideHandlerStack();
  return work.function(work.argument);
}

int startPosix(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
               void *argument) {
  auto *work = new PosixWork{function, argument};
  const int error = pthread_create(thread, attributes, runPosixWork, work);
  if (error)
    delete work;
  return error;
}

struct StandardWork final : std::thread::_State {
  explicit StandardWork(std::thread::_State_ptr work) : work(std::move(work)) {}

  void _M_run() override {
    provideHandlerStack();
    work->_M_run();
  }

  std::thread::_State_ptr work;
};

void startStandard(std::thread *thread, std::thread::_State_ptr work, void (*dependency)()) {
  startStandardThread(thread, std::make_unique<StandardWork>(std::move(work)), dependency);
}

} // namespace

void addThreadHooks(llvm::StringMap<void *> &symbols) {
  symbols.try_emplace("pthread_create", reinterpret_cast<void *>(startPosix));
  symbols.try_emplace(START_STANDARD_THREAD, reinterpret_cast<void *>(startStandard));
}

} // namespace hone::jit
