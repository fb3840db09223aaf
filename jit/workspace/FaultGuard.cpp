#include "jit/workspace/FaultGuard.h"

#include "jit/SignalContext.h"
#include "jit/workspace/LocalStatics.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cstdio>
#include <mutex>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

using namespace llvm;

namespace hone::jit {
namespace {

// From the lowest address: the handlers' stack, a gap, the reserve, and the stack proper.
constexpr size_t handlerStackSize = 256 << 10, gapSize = 1 << 20;
constexpr size_t reserveSize = size_t(64) << 20, stackSize = size_t(64) << 20;

/// Its default is to be ignored, so a late one does no harm.
constexpr int pollSignal = SIGURG;
constexpr long pollNanoseconds = 100'000;
/// Native code that never returns is stopped after about a second, whatever it holds.
constexpr unsigned mostPolls = 10'000;

constexpr const char *overflowCause = "stack overflow";

/// In a shared library, the default model may allocate at a thread's first access.
[[gnu::tls_model("initial-exec")]] thread_local FaultGuard *current = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local bool isWalking = false;

std::atomic<bool> isCatching = false;
std::array<struct sigaction, NSIG> earlierActions;
std::mutex guardsMutex;
std::vector<FaultGuard *> guards;

void passOn(int signal, siginfo_t *information, void *context) {
  const struct sigaction &earlier = earlierActions[signal];
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
    return earlier.sa_flags & SA_SIGINFO ? earlier.sa_sigaction(signal, information, context)
                                         : earlier.sa_handler(signal);
  if (signal == pollSignal)
    return;
  sigaction(signal, &earlier, nullptr);
  raise(signal);
}

void describe(int signal, const siginfo_t &information, MutableArrayRef<char> text) {
  constexpr uintptr_t nullRange = 1 << 16;
  const char *format = "illegal instruction or trap";
  if (signal == SIGABRT)
    format = "aborted";
  else if (signal == SIGFPE)
    format = information.si_code == FPE_INTDIV ? "division by zero, or a quotient that overflows"
                                               : "floating-point exception";
  else if (signal == SIGBUS)
    format = "bus error at address %p";
  else if (signal == SIGSEGV && (information.si_code <= 0 || information.si_code == SI_KERNEL))
    format = "segmentation fault";
  else if (signal == SIGSEGV)
    format = reinterpret_cast<uintptr_t>(information.si_addr) < nullRange
                 ? "segmentation fault: null pointer dereference"
                 : "segmentation fault at address %p";
  std::snprintf(text.data(), text.size(), format, information.si_addr);
}

/// Work that was abandoned inside `printf` would keep other threads from printing.
void releaseStandardStreams() {
  struct GlibcLock {
    int word, depth;
    std::atomic<pthread_t> owner;
  };
  for (FILE *stream : {stdin, stdout, stderr})
    while (static_cast<GlibcLock *>(stream->_lock)->owner == pthread_self())
      funlockfile(stream);
}

} // namespace

Expected<std::unique_ptr<FaultGuard>> FaultGuard::create(CodeTest isProgramCode) {
  constexpr size_t size = handlerStackSize + gapSize + reserveSize + stackSize;
  void *base = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (base == MAP_FAILED)
    return createStringError("cannot reserve a stack: " + errnoAsErrorCode().message());
  return std::unique_ptr<FaultGuard>(new FaultGuard({base, size}, std::move(isProgramCode)));
}

FaultGuard::FaultGuard(sys::MemoryBlock memory, CodeTest isProgramCode)
    : memory(memory), isProgramCode(std::move(isProgramCode)) {
  std::fegetenv(&environment);
  closeReserve();
  const std::lock_guard lock(guardsMutex);
  guards.push_back(this);
}

FaultGuard::~FaultGuard() {
  if (timerThread)
    timer_delete(timer);
  const std::lock_guard lock(guardsMutex);
  std::erase(guards, this);
}

void FaultGuard::catchSignals() {
  if (isCatching.exchange(true))
    return;
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigaddset(&action.sa_mask, pollSignal);
  action.sa_sigaction = onFault;
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(signal, &action, &earlierActions[signal]);
  action.sa_sigaction = onPoll;
  sigaction(pollSignal, &action, &earlierActions[pollSignal]);
}

bool FaultGuard::isCatchingSignals() { return isCatching; }

char *FaultGuard::stackBottom() const {
  return static_cast<char *>(memory.base()) + handlerStackSize + gapSize + reserveSize;
}

void FaultGuard::closeReserve() {
  mprotect(stackBottom() - reserveSize - gapSize, reserveSize + gapSize, PROT_NONE);
  isReserveOpen = false;
}

void FaultGuard::prepareTimer() {
  const pid_t thread = gettid();
  if (!isCatching || timerThread == thread)
    return;
  if (timerThread)
    timer_delete(timer);
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = pollSignal;
  event.sigev_value.sival_ptr = &guards;
  event._sigev_un._tid = thread;
  timerThread = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 ? thread : 0;
}

Error FaultGuard::runProgram(function_ref<void()> programWork) {
  prepareTimer();
  pendingStop = nullptr;
  polls = 0;
  Error error = run([&] {
    std::fesetenv(&environment);
    isInProgram = true;
    programWork();
    isInProgram = false;
    std::fegetenv(&environment);
    // The signal may have cut a wait short.
    if (const char *stop = pendingStop; stop && stop != overflowCause)
      abandon(stop);
  });
  if (pendingStop && timerThread) {
    const itimerspec never = {};
    timer_settime(timer, 0, &never, nullptr);
  }
  const std::lock_guard lock(guardsMutex);
  if (!otherThreadCause.front())
    return error;
  const Cause other = std::exchange(otherThreadCause, {});
  return joinErrors(createStringError(Twine(other.data()) + ", in a thread that has now ended"),
                    std::move(error));
}

Error FaultGuard::runTool(function_ref<void()> toolWork) { return run(toolWork); }

Error FaultGuard::run(function_ref<void()> newWork) {
  const SaveAndRestore<FaultGuard *> nesting(current, this);
  work = newWork;
  cause.front() = 0;
  const size_t earlierStatics = countOpenStatics();
  const stack_t handlerStack{memory.base(), 0, handlerStackSize};
  stack_t earlierStack;
  const bool hasHandlerStack = isCatching && sigaltstack(&handlerStack, &earlierStack) == 0;

  // Coming back also restores the signal mask and the floating-point modes.
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {stackBottom(), 0, stackSize};
  callee.uc_link = &caller;
  makecontext(&callee, start, 0);
  swapcontext(&caller, &callee);

  if (hasHandlerStack)
    sigaltstack(&earlierStack, nullptr);
  if (isReserveOpen || cause.front())
    madvise(stackBottom() - reserveSize, reserveSize + stackSize, MADV_DONTNEED);
  if (isReserveOpen)
    closeReserve();
  if (!cause.front())
    return Error::success();
  releaseStandardStreams();
  abortOpenStatics(earlierStatics);
  return createStringError(Twine(cause.data()));
}

void FaultGuard::start() {
  if (!sigsetjmp(current->resume, /*savemask=*/0))
    current->work();
}

void FaultGuard::abandon(const char *reason) {
  isInProgram = false;
  std::snprintf(cause.data(), cause.size(), "%s", reason);
  siglongjmp(resume, 1);
}

void FaultGuard::fail(const char *cause) {
  if (current)
    current->abandon(cause);
  if (isCatching)
    endProgramThread(cause);
}

bool FaultGuard::interrupt() {
  const bool isRunning = isInProgram;
  if (isRunning)
    requestStop("interrupted");
  return isRunning;
}

void FaultGuard::requestStop(const char *reason) {
  pendingStop = reason;
  const itimerspec soon = {{}, {0, pollNanoseconds}};
  if (timerThread)
    timer_settime(timer, 0, &soon, nullptr);
}

void FaultGuard::onPoll(int signal, siginfo_t *information, void *untyped) {
  if (information->si_code != SI_TIMER || information->si_value.sival_ptr != &guards)
    return passOn(signal, information, untyped);
  const char *reason = current && current->isInProgram ? current->pendingStop.load() : nullptr;
  if (!reason)
    return;
  const auto &context = *static_cast<ucontext_t *>(untyped);
  if (current->isProgramCode(interruptedInstruction(context)) || wasWaiting(context) ||
      ++current->polls == mostPolls)
    current->abandon(reason);
  current->requestStop(reason);
}

void FaultGuard::onOverflow(const ucontext_t &context) {
  if (!isInProgram || isReserveOpen || isProgramCode(interruptedInstruction(context)) ||
      mprotect(stackBottom() - reserveSize, reserveSize, PROT_READ | PROT_WRITE))
    abandon(overflowCause);
  isReserveOpen = true;
  requestStop(overflowCause);
}

void FaultGuard::onFault(int signal, siginfo_t *information, void *untyped) {
  const auto &context = *static_cast<ucontext_t *>(untyped);
  if (current && signal == SIGSEGV) {
    const char *address = static_cast<char *>(information->si_addr);
    const char *bottom = current->stackBottom();
    if (interruptedStack(context) < bottom || (address < bottom && address >= bottom - gapSize))
      return current->onOverflow(context);
  }
  // One that another process sent is meant for the whole of this one.
  if (information->si_code > 0 || information->si_pid == getpid()) {
    Cause text;
    describe(signal, *information, text);
    fail(text.data());
  }
  passOn(signal, information, untyped);
}

/// A thread is the program's if the program's code is on its stack.
void FaultGuard::endProgramThread(const char *cause) {
  // Walking a corrupt stack may fault in its turn.
  if (gettid() == getpid() || std::exchange(isWalking, true))
    return;
  FaultGuard *owner = nullptr;
  std::unique_lock lock(guardsMutex);
  _Unwind_Backtrace(
      [](_Unwind_Context *frame, void *result) {
        const auto found = find_if(guards, [&](const FaultGuard *guard) {
          return guard->isProgramCode(reinterpret_cast<void *>(_Unwind_GetIP(frame)));
        });
        if (found == guards.end())
          return _URC_NO_REASON;
        *static_cast<FaultGuard **>(result) = *found;
        return _URC_END_OF_STACK;
      },
      static_cast<void *>(&owner));
  isWalking = false;
  if (!owner)
    return;
  std::snprintf(owner->otherThreadCause.data(), sizeof(Cause), "%s", cause);
  lock.unlock();
  releaseStandardStreams();
  abortOpenStatics(0);
  // `pthread_exit` would unwind through frames that don't expect it. The thread can still be
  // joined.
  syscall(SYS_exit, 0);
}

} // namespace hone::jit
