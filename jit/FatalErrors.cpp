#include "jit/FatalErrors.h"

#include "llvm/Support/ErrorHandling.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>

using namespace llvm;

namespace hone::jit {
namespace {

// LLVM's CrashRecoveryContext does this job, but only once it has installed signal handlers.
struct Recovery {
  sigjmp_buf resume;
  /// A fixed buffer, because the heap may be what failed.
  std::array<char, 1024> cause;
};

thread_local Recovery *innermost = nullptr;

std::array<struct sigaction, NSIG> earlierActions;

void recover(const char *cause) {
  if (!innermost)
    return;
  std::snprintf(innermost->cause.data(), innermost->cause.size(), "%s", cause);
  siglongjmp(innermost->resume, 1);
}

void onFatalError(void *, const char *cause, bool) {
  recover(cause);
  std::fprintf(stderr, "hone: %s\n", cause);
  std::abort();
}

void onCrash(int signal, siginfo_t *information, void *) {
  recover("LLVM crashed on it, so the file is probably damaged");
  sigaction(signal, &earlierActions[signal], nullptr);
  // A fault comes again by itself when the handler returns.
  if (information->si_code <= 0)
    raise(signal);
}

} // namespace

Error surviveFatalErrors(function_ref<void()> work) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    install_fatal_error_handler(onFatalError);
    install_bad_alloc_error_handler(onFatalError);
  });

  Recovery recovery;
  Recovery *const outer = innermost;
  if (sigsetjmp(recovery.resume, /*savemask=*/0)) {
    innermost = outer;
    return createStringError(StringRef(recovery.cause.data()).trim());
  }
  innermost = &recovery;
  work();
  innermost = outer;
  return Error::success();
}

void surviveCrashes() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action = {};
    action.sa_sigaction = onCrash;
    action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
    for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
      sigaction(signal, &action, &earlierActions[signal]);
  });
}

} // namespace hone::jit
