#include "runtime/session/Exceptions.h"

#include "jit/CallsProgram.h"
#include "jit/workspace/FaultGuard.h"

#include <cstdlib>
#include <utility>

namespace hone::runtime {
namespace {

thread_local const ExceptionScope *innermost = nullptr;
std::atomic<bool> isHandlerSet = false;
std::atomic<std::terminate_handler> earlierHandler = nullptr;

} // namespace

CALLS_PROGRAM ExceptionScope::ExceptionScope(const ExceptionLibrary *library)
    : library(library), outer(std::exchange(innermost, this)) {
  if (!library)
    return;
  earlierState = *library->threadState();
  // Like the signal handlers it is the whole process's, so the host has to have asked for those.
  if (jit::FaultGuard::isCatchingSignals() && !isHandlerSet.exchange(true))
    earlierHandler = library->setTerminate(onTerminate);
}

CALLS_PROGRAM ExceptionScope::~ExceptionScope() {
  if (library)
    *library->threadState() = earlierState;
  innermost = outer;
}

/// The library's own handler describes only the first exception, since it expects no second.
CALLS_PROGRAM void ExceptionScope::onTerminate() {
  if (const ExceptionLibrary *library = innermost ? innermost->library : nullptr) {
    if (library->threadState()->caught)
      library->describeCurrent();
    jit::FaultGuard::fail("std::terminate was called");
  }
  if (const std::terminate_handler handler = earlierHandler)
    handler();
  std::abort();
}

} // namespace hone::runtime
