// Where the prompt's lines come from.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace hone::command {

class LineSource {
public:
  enum class Status { Line, Cancelled, End };

  virtual ~LineSource() = default;

  /// Waits for a line, and gives it without its newline.
  virtual Status read(std::string &line, bool isContinuation) = 0;
  /// Whether more has arrived already, as in a script or a paste.
  virtual bool hasMore() = 0;
};

/// Reads standard input as it is, with no prompts.
std::unique_ptr<LineSource> openScript();

/// The words that could replace the last `typed` characters before the cursor.
struct Completions {
  size_t typed = 0;
  std::vector<std::string> words;
};

/// Reads the terminal, with editing and saved history. Ctrl-C cancels a line if its handler doesn't
/// restart system calls.
std::unique_ptr<LineSource> openTerminal(std::function<Completions(const std::string &)> complete);

/// Whether reading standard input wouldn't wait.
bool isInputReady();

} // namespace hone::command
