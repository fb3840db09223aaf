// Lines from a person.
#include "LineSource.h"

#include <llvm/LineEditor/LineEditor.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <filesystem>

// The editor's libraries use these for `stdout` and `stderr`. tools/CMakeLists.txt says why.
extern "C" {
FILE *honeEditorOutput = nullptr;
FILE *honeEditorErrors = nullptr;
}

namespace hone::command {
namespace {

using Action = llvm::LineEditor::CompletionAction;

/// A path that can't be written means no saved history.
std::string prepareHistoryFile() {
  const char *state = std::getenv("XDG_STATE_HOME"), *home = std::getenv("HOME");
  std::filesystem::path folder = state && *state == '/' ? state : "";
  if (folder.empty() && home && *home)
    folder = std::filesystem::path(home) / ".local/state";
  if (folder.empty())
    return "/dev/null/history";
  std::error_code ignored;
  std::filesystem::create_directories(folder / "hone", ignored);
  return folder / "hone/history";
}

/// The editor has to know the terminal's encoding, while typed code starts in the "C" locale.
class UserLocale {
public:
  UserLocale() : earlier(uselocale(user())) {}
  ~UserLocale() { uselocale(earlier); }
  UserLocale(const UserLocale &) = delete;

private:
  static locale_t user() {
    static const auto locale = newlocale(LC_CTYPE_MASK, "", nullptr);
    return locale;
  }

  locale_t earlier;
};

Action chooseAction(Completions completions) {
  constexpr size_t mostShown = 60;
  std::vector<std::string> &words = completions.words;
  if (words.empty())
    return {Action::AK_ShowCompletions, {}, {}};
  std::ranges::sort(words);
  const std::string shared(words.front().begin(),
                           std::ranges::mismatch(words.front(), words.back()).in1);
  if (shared.size() > completions.typed)
    return {Action::AK_Insert, shared.substr(completions.typed), {}};
  if (const size_t count = words.size(); count > mostShown) {
    words.resize(mostShown);
    words.push_back("and " + std::to_string(count - mostShown) + " more");
  }
  return {Action::AK_ShowCompletions, {}, std::move(words)};
}

class Terminal final : public LineSource {
public:
  explicit Terminal(std::function<Completions(const std::string &)> complete) {
    editor.setCompleter([complete = std::move(complete)](llvm::StringRef line, size_t cursor) {
      // A tab that is pasted, or that starts a line, is white space.
      if (isInputReady() || line.take_front(cursor).trim().empty())
        return Action{Action::AK_Insert, "  ", {}};
      return chooseAction(complete(line.take_front(cursor).str()));
    });
  }

  Status read(std::string &line, bool isContinuation) override {
    const UserLocale locale;
    editor.setPrompt(isContinuation ? "  ... " : "hone> ");
    errno = 0;
    std::optional<std::string> typed = editor.readLine();
    if (!typed) {
      const Status status = errno == EINTR ? Status::Cancelled : Status::End;
      std::puts(status == Status::Cancelled ? "^C" : "");
      return status;
    }
    // The line may call `exit`.
    editor.saveHistory();
    line = std::move(*typed);
    return Status::Line;
  }

  bool hasMore() override { return isInputReady(); }

private:
  llvm::LineEditor editor{"hone", prepareHistoryFile()};
};

} // namespace

std::unique_ptr<LineSource> openTerminal(std::function<Completions(const std::string &)> complete) {
  honeEditorOutput = stdout;
  honeEditorErrors = stderr;
  const UserLocale locale;
  return std::make_unique<Terminal>(std::move(complete));
}

} // namespace hone::command
