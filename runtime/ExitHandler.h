// Work that must happen when the process ends.
#pragma once

#include <functional>
#include <sys/types.h>

namespace hone::runtime {

/// Runs `work` once: at `exit`, after the exit handlers that are registered later, or when it is
/// destroyed if that comes first. A forked child doesn't run it.
class ExitHandler {
public:
  explicit ExitHandler(std::function<void()> work);
  ExitHandler(const ExitHandler &) = delete;
  ~ExitHandler();

  /// Runs the work at `quick_exit` too. Only one handler in the process can do so.
  void includeQuickExit();

private:
  static void run(void *handler);

  std::function<void()> work;
  pid_t process;
};

} // namespace hone::runtime
