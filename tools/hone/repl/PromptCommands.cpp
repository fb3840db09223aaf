#include "PromptCommands.h"

#include "../CommandLine.h"
#include "Timing.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace hone::command {
namespace {

struct PromptCommand {
  std::string_view name;
  /// Empty if it takes none.
  std::string_view argument;
  const char *description;
  /// Null for `:quit`.
  void (*run)(Session &, const std::string &argument);
};

void print(const std::string &text) { std::fputs(text.c_str(), stdout); }

void printHelp(Session &, const std::string &);

constexpr PromptCommand commands[] = {
    {":help", "", "print this help", printHelp},
    {":load", "FILE", "load source, IR, an object, a library or a plugin; -lNAME finds a library",
     [](Session &session, const std::string &file) { session.load(file); }},
    {":undo", "", "take back the latest declaration, #include or loaded source",
     [](Session &session, const std::string &) { session.undo(); }},
    {":reset", "", "run the destructors and start afresh",
     [](Session &session, const std::string &) { session.reset(); }},
    {":type", "EXPRESSION", "print its type without running it",
     [](Session &session, const std::string &code) { print(session.typeOf(code) + '\n'); }},
    {":time", "EXPRESSION", "repeat it for a second, and show it getting faster", timeExpression},
    {":report", "", "say what was optimized and specialized, and why not",
     [](Session &session, const std::string &) { print(session.report()); }},
    {":ir", "FUNCTION", "print the IR of each of its tiers",
     [](Session &session, const std::string &name) { print(session.ir(name)); }},
    {":asm", "FUNCTION", "print their machine code",
     [](Session &session, const std::string &name) { print(session.disassembly(name)); }},
    {":quit", "", "leave, as Ctrl-D does", nullptr},
};

void printHelp(Session &, const std::string &) {
  print(
      "Type declarations, statements or directives. An expression without a semicolon prints its\n"
      "value. Define something again to replace it. Ctrl-C stops running code.\n\n");
  for (const PromptCommand &command : commands)
    std::printf("  %-17s %s\n", (std::string(command.name) + ' ').append(command.argument).c_str(),
                command.description);
}

std::vector<std::string> namesStartingWith(std::string_view prefix) {
  std::vector<std::string> names;
  for (const PromptCommand &command : commands)
    if (command.name.starts_with(prefix))
      names.emplace_back(command.name);
  return names;
}

Completions completeFile(const std::filesystem::path &typed) {
  const std::string prefix = typed.filename();
  Completions completions{prefix.size(), {}};
  std::error_code ignored;
  for (const auto &entry : std::filesystem::directory_iterator(
           typed.has_parent_path() ? typed.parent_path() : ".", ignored))
    if (const std::string name = entry.path().filename(); name.starts_with(prefix))
      completions.words.push_back(entry.is_directory(ignored) ? name + '/' : name);
  return completions;
}

} // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool isPromptCommand(std::string_view line) {
  line = trim(line);
  return line.starts_with(':') && !line.starts_with("::");
}

bool runPromptCommand(Session &session, std::string_view line) {
  line = trim(line);
  const std::string name(line.substr(0, line.find_first_of(" \t")));
  const std::string argument(trim(line.substr(name.size())));
  const std::vector<std::string> matches = namesStartingWith(name);
  if (matches.size() != 1) {
    const std::string suggestion = suggest(name, matches.empty() ? namesStartingWith("") : matches);
    throw std::runtime_error((matches.empty() ? "unknown command '" : "ambiguous command '") +
                             name + "'" + (suggestion.empty() ? "; :help lists them" : suggestion));
  }
  const PromptCommand &command =
      *std::ranges::find(commands, matches.front(), &PromptCommand::name);
  if (argument.empty() != command.argument.empty())
    throw std::runtime_error(
        std::string(trim("usage: " + matches.front() + ' ' + std::string(command.argument))));
  if (command.run)
    command.run(session, argument);
  return command.run;
}

Completions completeLine(Session &session, const std::string &text) {
  if (isPromptCommand(text) && text.find(' ') == std::string::npos)
    return {text.size(), namesStartingWith(text)};
  if (constexpr std::string_view load = ":load "; text.starts_with(load))
    return completeFile(trim(std::string_view(text).substr(load.size())));
  const auto start = std::find_if_not(text.rbegin(), text.rend(), [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
  });
  try {
    return {size_t(start - text.rbegin()), session.complete(text)};
  } catch (const Error &) {
    // The editor, which is waiting for this, is C.
    return {};
  }
}

} // namespace hone::command
