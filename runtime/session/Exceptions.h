// Keeps the program's C++ library usable after an input has been abandoned amid an exception.
#pragma once

#include <exception>

namespace hone::runtime {

/// The functions of the program's C++ library, which needn't be the one that hone is linked with.
/// The prelude fills it in.
struct ExceptionLibrary {
  /// A thread's exceptions, as the C++ ABI lays them out.
  struct State {
    void *caught;
    unsigned uncaughtCount;
  };

  State *(*threadState)();
  std::terminate_handler (*setTerminate)(std::terminate_handler);
  /// Passes the exception that is being handled to `uncaughtHook`.
  void (*describeCurrent)();
};

/// While it lasts, `std::terminate` on this thread is an input's failure. At its end, the thread
/// has the exceptions that it had before.
class ExceptionScope {
public:
  /// Without a library it does nothing.
  explicit ExceptionScope(const ExceptionLibrary *library);
  ~ExceptionScope();
  ExceptionScope(const ExceptionScope &) = delete;

private:
  static void onTerminate();

  const ExceptionLibrary *library;
  const ExceptionScope *outer;
  ExceptionLibrary::State earlierState{};
};

} // namespace hone::runtime
