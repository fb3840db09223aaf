// hone repl
#include "../Loading.h"
#include "PromptCommands.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <deque>
#include <unistd.h>

namespace hone::command {
namespace {

constexpr Help help = {
    "Usage: hone repl [options] [FILE...]\n\n"
    "Loads the files, then runs C++ as you type it, or C after -x c. Type :help for its commands.\n"
    "Piped input runs as a script, whose status is 1 if a line failed.\n\n"
    "Files and compiler flags are as for 'hone run'.\n",
    "  hone repl\n"
    "  hone repl -x c -lz\n"
    "  hone repl -std=c++23 geometry.cpp\n"
    "  echo 'std::sqrt(2.0)' | hone repl\n"};

std::atomic<Session *> interruptible = nullptr;

/// A program that drives the prompt through a pipe may send the signal too. If no code is running
/// then, it ends the process as usual.
void stopCodeOnControlC(Session &session) {
  interruptible = &session;
  struct sigaction action = {};
  action.sa_handler = [](int) {
    const int earlierError = errno;
    if (!interruptible.load()->interrupt() && !isatty(STDIN_FILENO)) {
      std::signal(SIGINT, SIG_DFL);
      std::raise(SIGINT);
    }
    errno = earlierError;
  };
  sigaction(SIGINT, &action, nullptr);
}

bool startsWithWord(std::string_view text, std::string_view word) {
  return text.starts_with(word) && (text.size() == word.size() ||
                                    !(std::isalnum(text[word.size()]) || text[word.size()] == '_'));
}

bool isBlankOrComment(std::string_view line) {
  line = trim(line);
  return line.empty() || line.starts_with("//") ||
         (line.starts_with("/*") && line.find("*/", 2) == line.size() - 2);
}

size_t indentOf(std::string_view text) { return text.find_first_not_of(" \t"); }

/// Whether `next` can only be meant to go on from `line`, which may be complete without it, and is
/// the last of `input`.
bool continues(std::string_view input, std::string_view line, std::string_view next) {
  line = trim(line.substr(0, line.rfind(" //")));
  const std::string_view start = trim(next);
  if (startsWithWord(start, "else") || startsWithWord(start, "catch"))
    return true;
  if (line.empty() || line.starts_with('#') || line.starts_with("//") || line.ends_with(';') ||
      isPromptCommand(next.substr(0, 1)))
    return false;
  // These could start an input of their own, so it takes an indent to tell.
  if (indentOf(next) > indentOf(input) && !line.ends_with('}') &&
      start.find_first_of("\"+-*/&([") == 0)
    return true;
  constexpr std::string_view operators[] = {"<", ">",  "->", "?", ": ", "&&", "|",  "^",  "%",
                                            "=", "!=", ",",  ";", "+ ", "- ", "* ", "/ ", "& "};
  return (start.size() > 1 && start[0] == '.' && !std::isdigit(start[1])) ||
         std::ranges::any_of(operators, [&](auto text) { return start.starts_with(text); });
}

class Prompt {
public:
  Prompt(Session &session, LineSource &source) : session(session), source(source) {}

  /// Returns whether every line succeeded.
  bool run() {
    for (std::string line; !hasQuit;) {
      const LineSource::Status status = read(line);
      if (status == LineSource::Status::End)
        break;
      if (status == LineSource::Status::Cancelled)
        dropUnfinished();
      else
        attempt([&] { take(line); });
    }
    if (unfinishedError)
      report(*unfinishedError);
    // Destructors may crash too.
    attempt([&] { session.reset(); });
    return !hasFailed;
  }

private:
  LineSource::Status read(std::string &line) {
    if (ahead.empty())
      return source.read(line, !unfinished.empty());
    line = std::move(ahead.front());
    ahead.pop_front();
    return LineSource::Status::Line;
  }

  /// Returns whether the next line of code has arrived, which is then the last of `ahead`.
  bool lookAhead() {
    while (ahead.empty() || isBlankOrComment(ahead.back())) {
      std::string next;
      if (!source.hasMore() || source.read(next, true) != LineSource::Status::Line)
        return false;
      ahead.push_back(std::move(next));
    }
    return true;
  }

  void take(const std::string &line) {
    if (unfinished.empty() && trim(line).empty())
      return;
    if (unfinished.empty() && isPromptCommand(line)) {
      hasQuit = !runPromptCommand(session, line);
      printDiagnostics(session.diagnostics());
      return;
    }
    if (line.find('\0') != std::string::npos) {
      dropUnfinished();
      throw std::runtime_error("the line has a null character");
    }
    unfinished += line + '\n';
    if (!lookAhead() || !continues(unfinished, line, ahead.back()))
      return evaluate();
    for (; ahead.size() > 1; ahead.pop_front())
      unfinished += ahead.front() + '\n';
  }

  void evaluate() {
    try {
      const Value value = session.evaluate(unfinished);
      dropUnfinished();
      std::fflush(stdout);
      printDiagnostics(session.diagnostics());
      if (!value.text.empty())
        std::printf("(%s) %s\n", value.type.c_str(), value.text.c_str());
    } catch (const Error &error) {
      if (error.isIncomplete()) {
        unfinishedError = error;
        return;
      }
      dropUnfinished();
      throw;
    }
  }

  void dropUnfinished() {
    unfinished.clear();
    unfinishedError.reset();
  }

  template <typename Work> void attempt(Work work) {
    try {
      work();
    } catch (const std::exception &error) {
      report(error);
    }
    std::fflush(stdout);
  }

  void report(const std::exception &error) {
    std::fflush(stdout);
    printFailure(error, "error");
    hasFailed = true;
  }

  Session &session;
  LineSource &source;
  /// Lines that have been read, but not taken.
  std::deque<std::string> ahead;
  std::string unfinished;
  std::optional<Error> unfinishedError;
  bool hasFailed = false, hasQuit = false;
};

} // namespace

void runRepl(Words words) {
  boost::program_options::options_description known;
  addEngineOptions(known);
  std::optional<CommandLine> line = parseCommandLine(words, known, help);
  if (!line)
    return;
  line->setByDefault("keep-ir");
  line->setByDefault("catch-reader-crashes");
  Runtime runtime(line->options);
  Session::catchSignals();
  // It is never destroyed: threads that typed code has started may run to the very end.
  static Session &session = *new Session(runtime, makeInputs(*line));
  printDiagnostics(session.diagnostics());

  const bool isTerminal = isatty(STDIN_FILENO);
  if (isTerminal)
    std::printf("hone %s. Type :help for help.\n", version());
  if (const bool isFile = lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0; isTerminal || !isFile)
    stopCodeOnControlC(session);
  const std::unique_ptr<LineSource> source =
      isTerminal ? openTerminal([](const std::string &text) { return completeLine(session, text); })
                 : openScript();
  const bool hasSucceeded = Prompt(session, *source).run();
  std::exit(hasSucceeded || isTerminal ? EXIT_SUCCESS : EXIT_FAILURE);
}

} // namespace hone::command
