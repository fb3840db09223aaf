// Says where a program was when it crashed.
#pragma once

namespace hone::jit {

class Worker;

/// Handles the signals of a crash, apart from those that the process already handles or ignores.
/// The handler prints a backtrace on stderr, and then lets the signal end the process.
class CrashBacktrace {
public:
  /// The heap may be what broke, so `worker` does what needs one. A stack overflow is caught on the
  /// calling thread only.
  explicit CrashBacktrace(Worker &worker);
  CrashBacktrace(const CrashBacktrace &) = delete;
  /// The handlers stay, and do without the worker.
  ~CrashBacktrace();

  /// If another thread's crash is being reported, lets that end the process. Call it before exit.
  static void yieldToCrash();

private:
  Worker &worker;
};

/// Each instruction set implements this. Given a signal's context and address, says whether the
/// fault was a call to where there is no code. If so, `unwind` runs as if that call had returned.
bool unwindFromBadCall(void *context, const void *address, void (*unwind)());

} // namespace hone::jit
