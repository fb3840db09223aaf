#include "jit/inspect/CrashBacktrace.h"

#include "jit/Worker.h"
#include "jit/inspect/CodeMap.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

using namespace llvm;

namespace hone::jit {
namespace {

constexpr int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
/// Ends a backtrace that hangs, as one may on a lock that the crash left held. It is the one
/// signal that neither hone's threads nor the handler use or block.
constexpr int watchdogSignal = SIGSYS;
constexpr time_t watchdogSeconds = 5;
constexpr size_t mostFrames = 64, mostRepeats = 10'000;

struct Frame {
  /// Inside the instruction that faulted or made the call.
  uintptr_t address;
  size_t count;
  Dl_info library;
};

/// The one that is being reported. It is kept off the stack, which may be small.
struct Crash {
  std::atomic<pid_t> thread;
  int signal;
  std::optional<const void *> address;
  bool isBadCall;
  std::array<Frame, mostFrames> frames;
  size_t frameCount;
  /// Whether the stack goes on beyond the frames.
  bool isCut;
  bool isUnwinding;
  sigjmp_buf stopUnwinding;
} crash;

std::atomic<Worker *> helper = nullptr;

void runOnHelper(function_ref<void()> job) {
  Worker *worker = helper;
  return worker && !worker->isCurrent() ? worker->run(job) : job();
}

void setAction(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void changeMask(int how, int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(how, &signals, nullptr);
}

/// With `SIG_BLOCK`, that happens as the handler returns, so a core dump shows the crash itself.
void dieBy(int signal, int how) {
  setAction(signal, SIG_DFL);
  changeMask(how, signal);
  raise(signal);
}

void startWatchdog() {
  setAction(watchdogSignal, [](int) { dieBy(crash.signal, SIG_UNBLOCK); });
  changeMask(SIG_UNBLOCK, watchdogSignal);
  sigevent event = {};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = watchdogSignal;
  const itimerspec delay{{}, {watchdogSeconds, 0}};
  if (timer_t timer; timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
    timer_settime(timer, 0, &delay, nullptr);
}

_Unwind_Reason_Code addFrame(_Unwind_Context *context, void *) {
  int isInterrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &isInterrupted) - !isInterrupted;
  // The frames before the first that a signal interrupted are the handler's.
  if ((!crash.frameCount && !isInterrupted) || address == UINTPTR_MAX)
    return _URC_NO_REASON;
  if (crash.frameCount && crash.frames[crash.frameCount - 1].address == address)
    crash.isCut = ++crash.frames[crash.frameCount - 1].count == mostRepeats;
  else if (crash.frameCount == mostFrames)
    crash.isCut = true;
  else
    crash.frames[crash.frameCount++] = {address, 1, {}};
  return crash.isCut ? _URC_END_OF_STACK : _URC_NO_REASON;
}

/// Keeps what it has found if the stack is so damaged that it faults.
void unwind() {
  crash.isUnwinding = true;
  if (!sigsetjmp(crash.stopUnwinding, /*savemask=*/1))
    _Unwind_Backtrace(addFrame, nullptr);
  crash.isUnwinding = false;
}

class Printer {
public:
  explicit Printer(const void *ownLibrary) : ownLibrary(ownLibrary) {}

  std::string print() {
    out << formatv("hone: the program got SIG{0} ({1})", sigabbrev_np(crash.signal),
                   sigdescr_np(crash.signal));
    if (crash.address)
      out << formatv(crash.isBadCall ? " calling address {0:x}" : " at address {0:x}",
                     reinterpret_cast<uintptr_t>(*crash.address));
    out << '\n';
    ArrayRef<Frame> frames = ArrayRef(crash.frames).take_front(crash.frameCount);
    // Under hone's own command, what called the program is no part of it.
    if (frames.size() > 1 && frames.back().library.dli_fbase == ownLibrary && !crash.isCut &&
        any_of(frames, isLinked))
      frames = frames.drop_back(find_if(reverse(frames), isLinked) - frames.rbegin());
    for (const Frame &frame : frames)
      printFrame(frame);
    if (crash.isCut)
      out << "  ...\n";
    if (lacksLines)
      out << "hone: with -g, this would show source lines\n";
    return text;
  }

private:
  static bool isLinked(const Frame &frame) { return findLinkedObject(frame.address) != nullptr; }

  void printFrame(const Frame &frame) {
    const std::shared_ptr<const LinkedObject> object = findLinkedObject(frame.address);
    if (object)
      printLinked(frame.address, *object);
    // Between the program's frames, hone's own would only distract.
    else if (frame.library.dli_fbase != ownLibrary || !hasSeenProgram)
      printNative(frame);
    if (frame.count > 1)
      out << formatv("      and {0}{1} more calls from there\n",
                     frame.count == mostRepeats ? "at least " : "", frame.count - 1);
  }

  void printLinked(uintptr_t address, const LinkedObject &object) {
    hasSeenProgram = true;
    const std::string label = object.label(*object.find(address));
    // A loop's code starts with a function that only unpacks its values.
    if (std::exchange(loop, StringRef(label).ends_with(" loop]") ? &object : nullptr) == &object &&
        !loop)
      return;
    const DIInliningInfo lines =
        object.debugObject ? object.debugObject->findFrames(address) : DIInliningInfo();
    lacksLines |= !object.debugObject;
    if (!lines.getNumberOfFrames())
      printLine(address, label);
    for (unsigned index = 0; index < lines.getNumberOfFrames(); ++index) {
      const DILineInfo &line = lines.getFrame(index);
      const bool isInlined = index + 1 < lines.getNumberOfFrames();
      printLine(address,
                (isInlined ? demangle(line.FunctionName) + " [inlined]" : label) +
                    (line.Line ? formatv(" at {0}:{1}", line.FileName, line.Line).str() : ""));
    }
  }

  void printNative(const Frame &frame) {
    const Dl_info &library = frame.library;
    if (!library.dli_fname)
      return printLine(frame.address, "??");
    const std::string place =
        formatv("({0}+{1:x})", sys::path::filename(library.dli_fname),
                frame.address - reinterpret_cast<uintptr_t>(library.dli_fbase));
    printLine(frame.address,
              (library.dli_sname ? demangle(library.dli_sname) : "??") + " " + place);
  }

  void printLine(uintptr_t address, const std::string &description) {
    out << formatv("  #{0,-2} {1:x12} in {2}\n", number++, address, description);
  }

  const void *ownLibrary;
  std::string text;
  raw_string_ostream out{text};
  unsigned number = 0;
  /// The latest linked frame's object, if that frame is a loop's.
  const LinkedObject *loop = nullptr;
  bool hasSeenProgram = false, lacksLines = false;
};

void report(const siginfo_t *information, void *context) {
  if (information && information->si_code > 0 && information->si_code != SI_KERNEL &&
      (crash.signal == SIGSEGV || crash.signal == SIGBUS))
    crash.address = information->si_addr;
  // The unwinder allocates as it first looks into an object.
  runOnHelper([] {
    forEachLinkedObject([](uint64_t address) {
      _Unwind_FindEnclosingFunction(reinterpret_cast<void *>(address + 1));
    });
  });
  crash.isBadCall = crash.address && unwindFromBadCall(context, *crash.address, unwind);
  if (!crash.isBadCall)
    unwind();
  // This thread may hold the dynamic linker's lock, so no other could take it.
  for (Frame &frame : MutableArrayRef(crash.frames).take_front(crash.frameCount))
    dladdr(reinterpret_cast<void *>(frame.address), &frame.library);
  Dl_info own = {};
  dladdr(reinterpret_cast<void *>(report), &own);
  runOnHelper([&] {
    const std::string text = Printer(own.dli_fbase).print();
    std::ignore = write(STDERR_FILENO, text.data(), text.size());
  });
}

void onCrash(int signal, siginfo_t *information, void *context) {
  if (pid_t reporter = 0; !crash.thread.compare_exchange_strong(reporter, gettid())) {
    if (reporter == gettid() && crash.isUnwinding)
      siglongjmp(crash.stopUnwinding, 1);
    if (reporter != gettid())
      sleep(watchdogSeconds);
    return dieBy(reporter == gettid() ? crash.signal : signal, SIG_UNBLOCK);
  }
  crash.signal = signal;
  startWatchdog();
  // A program's own handler may pass a signal on without the other arguments.
  struct sigaction current = {};
  sigaction(signal, nullptr, &current);
  const bool hasArguments = current.sa_sigaction == onCrash && (current.sa_flags & SA_SIGINFO);
  report(hasArguments ? information : nullptr, context);
  dieBy(signal, SIG_BLOCK);
}

void addSignalStack() {
  constexpr size_t size = 256 << 10;
  if (stack_t current; sigaltstack(nullptr, &current) || !(current.ss_flags & SS_DISABLE))
    return;
  const stack_t stack{
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0),
      0, size};
  if (stack.ss_sp != MAP_FAILED)
    sigaltstack(&stack, nullptr);
}

} // namespace

CrashBacktrace::CrashBacktrace(Worker &worker) : worker(worker) {
  helper = &worker;
  addSignalStack();
  struct sigaction action = {};
  action.sa_sigaction = onCrash;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  for (int signal : faults)
    if (struct sigaction earlier;
        !sigaction(signal, nullptr, &earlier) && earlier.sa_handler == SIG_DFL)
      sigaction(signal, &action, nullptr);
}

void CrashBacktrace::yieldToCrash() {
  if (const pid_t reporter = crash.thread;
      reporter && !tgkill(getpid(), reporter, 0) && reporter != gettid())
    sleep(2 * watchdogSeconds);
}

CrashBacktrace::~CrashBacktrace() {
  Worker *own = &worker;
  helper.compare_exchange_strong(own, nullptr);
}

} // namespace hone::jit
