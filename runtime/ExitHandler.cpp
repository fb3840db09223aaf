#include "runtime/ExitHandler.h"

#include "jit/inspect/CrashBacktrace.h"

#include <atomic>
#include <cstdlib>
#include <cxxabi.h>
#include <unistd.h>

// hone's and LLVM's static destructors must never run: compile threads may be busy at exit, and the
// program's exit handlers may make first calls. So the linker sends their registration here.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *) { return 0; }
extern "C" int __real___cxa_atexit(void (*function)(void *), void *argument, void *owner);
// NOLINTEND(bugprone-reserved-identifier)

namespace hone::runtime {
namespace {

std::atomic<ExitHandler *> quickExitHandler = nullptr;

} // namespace

// The handler poses as a shared library, so that the C library can both run and forget it early.
ExitHandler::ExitHandler(std::function<void()> work) : work(std::move(work)), process(getpid()) {
  __real___cxa_atexit(run, this, this);
}

ExitHandler::~ExitHandler() {
  ExitHandler *self = this;
  quickExitHandler.compare_exchange_strong(self, nullptr);
  abi::__cxa_finalize(this);
}

void ExitHandler::includeQuickExit() {
  if (!quickExitHandler.exchange(this))
    std::at_quick_exit([] { run(quickExitHandler); });
}

void ExitHandler::run(void *untyped) {
  jit::CrashBacktrace::yieldToCrash();
  auto *handler = static_cast<ExitHandler *>(untyped);
  if (handler && handler->process == getpid())
    handler->work();
}

} // namespace hone::runtime
