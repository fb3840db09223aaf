// The clock that times compiles.
#pragma once

#include <chrono>

namespace hone::jit {

using Clock = std::chrono::steady_clock;

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace hone::jit
