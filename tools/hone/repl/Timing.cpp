#include "Timing.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace hone::command {
namespace {

/// In seconds. The first is short, so that it ends before the optimizer does.
constexpr double firstRound = 0.0005, enough = 1;
constexpr unsigned fewestRounds = 3;

std::string formatTime(double seconds) {
  constexpr std::array units{"s", "ms", "us", "ns"};
  size_t unit = 0;
  for (; seconds < 1 && unit + 1 < units.size(); ++unit)
    seconds *= 1000;
  std::array<char, 32> text;
  std::snprintf(text.data(), text.size(), "%.*f %s",
                seconds < 10    ? 2
                : seconds < 100 ? 1
                                : 0,
                seconds, units[unit]);
  return text.data();
}

} // namespace

void timeExpression(Session &session, const std::string &expression) {
  unsigned round = 0;
  double total = 0, target = firstRound, first = 0, latest = 0;
  session.time(expression, [&](uint64_t calls, double seconds) -> uint64_t {
    total += seconds;
    latest = std::max(seconds, 1e-9) / double(calls);
    if (++round == 1) {
      std::printf("%12s %12s\n%12d %12s  with compiling\n", "calls", "each", 1,
                  formatTime(seconds).c_str());
      // Compiling may have been all of that, so the next round can't go by it.
      first = seconds > enough / 10 ? seconds : 0;
      return 1;
    }
    if (!first)
      first = latest;
    std::printf("%12llu %12s\n", static_cast<unsigned long long>(calls),
                formatTime(latest).c_str());
    std::fflush(stdout);
    if (total >= enough && round >= fewestRounds)
      return 0;
    target = std::min(2 * std::max(target, seconds), enough / 2);
    return std::max<uint64_t>(1, target / latest);
  });
  std::printf("%s a call, from %s at first\n", formatTime(latest).c_str(),
              formatTime(first).c_str());
}

} // namespace hone::command
