#include "jit/Threads.h"

#include <cerrno>
#include <cfenv>
#include <memory>
#include <pthread.h>

namespace hone::jit {

/// While it is above zero, signals are blocked already.
static thread_local unsigned depthInHone = 0;

bool isWorkingForHone() { return depthInHone; }

Uninterrupted::Uninterrupted() : savedError(errno) {
  if (depthInHone) {
    ++depthInHone;
    return;
  }
  sigset_t asynchronous;
  sigfillset(&asynchronous);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS})
    sigdelset(&asynchronous, fault);
  pthread_sigmask(SIG_BLOCK, &asynchronous, &savedMask);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &savedCancelState);
  ++depthInHone;
}

Uninterrupted::~Uninterrupted() {
  if (--depthInHone == 0) {
    pthread_setcancelstate(savedCancelState, nullptr);
    pthread_sigmask(SIG_SETMASK, &savedMask, nullptr);
  }
  errno = savedError;
}

bool startThread(void (*body)(void *), void *argument) {
  constexpr size_t stackSize = size_t(64) << 20;
  using Start = std::pair<void (*)(void *), void *>;
  // The new thread inherits the signal mask.
  const Uninterrupted masked;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

  auto *start = new Start(body, argument);
  auto run = [](void *opaque) -> void * {
    const Start start = *std::unique_ptr<Start>(static_cast<Start *>(opaque));
    pthread_setname_np(pthread_self(), "hone");
    // LLVM folds constants with the host's arithmetic.
    std::fesetenv(FE_DFL_ENV);
    ++depthInHone;
    start.first(start.second);
    --depthInHone;
    return nullptr;
  };
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, run, start) == 0;
  pthread_attr_destroy(&attributes);
  if (!started)
    delete start;
  return started;
}

} // namespace hone::jit
