// Lines from a pipe or a file.
#include "LineSource.h"

#include <array>
#include <cerrno>
#include <poll.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace hone::command {
namespace {

/// It goes around stdio, whose buffer would hide whether more has arrived.
class Script final : public LineSource {
public:
  Status read(std::string &line, bool) override {
    while (!hasLine() && !isAtEnd)
      fill();
    if (next == buffer.size())
      return Status::End;
    const size_t end = std::min(findLineEnd(), buffer.size());
    line = buffer.substr(next, end - next);
    next = std::min(end + (buffer.compare(end, 2, "\r\n") == 0 ? 2 : 1), buffer.size());
    if (constexpr std::string_view byteOrderMark = "\xef\xbb\xbf"; line.starts_with(byteOrderMark))
      line.erase(0, byteOrderMark.size());
    return Status::Line;
  }

  bool hasMore() override {
    while (!hasLine() && !isAtEnd && isInputReady())
      fill();
    return hasLine() || (isAtEnd && next < buffer.size());
  }

private:
  size_t findLineEnd() const { return buffer.find_first_of("\r\n", next); }

  /// A last carriage return may be half of a line's end.
  bool hasLine() const {
    const size_t end = findLineEnd();
    return end != std::string::npos && (buffer[end] == '\n' || end + 1 < buffer.size());
  }

  void fill() {
    buffer.erase(0, std::exchange(next, 0));
    std::array<char, 1 << 16> bytes;
    const ssize_t size = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot read standard input");
    isAtEnd = size == 0;
    buffer.append(bytes.data(), std::max<ssize_t>(size, 0));
  }

  std::string buffer;
  size_t next = 0;
  bool isAtEnd = false;
};

} // namespace

std::unique_ptr<LineSource> openScript() { return std::make_unique<Script>(); }

bool isInputReady() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

} // namespace hone::command
