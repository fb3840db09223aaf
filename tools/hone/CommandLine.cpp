#include "CommandLine.h"

#include <boost/program_options/parsers.hpp>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <unistd.h>
#include <utility>

namespace po = boost::program_options;

namespace hone::command {
namespace {

constexpr const char *otherWord = "other word";

size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replace = diagonal + (letter != to[column - 1]);
      diagonal =
          std::exchange(row[column], std::min({replace, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

/// Takes files and compiler flags before Boost sees them. It would split `-Wall` into letters, and
/// take the file after `--report` for that option's value.
std::vector<po::option> takeOtherWord(std::vector<std::string> &words) {
  if (words.front().starts_with("--") || words.front() == "-h")
    return {};
  po::option word(otherWord, {words.front()});
  words.erase(words.begin());
  return {word};
}

void rejectIfMistyped(const po::option &unknown, const po::options_description &known) {
  std::vector<std::string> names;
  for (const auto &option : known.options())
    names.push_back("--" + option->long_name());
  const std::string name = "--" + unknown.string_key;
  if (const std::string suggestion = suggest(name, names); !suggestion.empty())
    throw std::runtime_error("unknown option '" + name + "'" + suggestion);
}

/// No flag of Clang's is spelled like one of these with a dash missing.
void rejectIfOneDash(const std::string &word, const po::options_description &known) {
  const std::string name = word.substr(0, word.find('='));
  for (const auto &option : known.options())
    if (name == "-" + option->long_name())
      throw std::runtime_error("unknown option '" + name + "'" + suggest(name, {"-" + name}));
}

/// Boost's own listing would show `--report FILE`, which isn't how it is written.
void printHelp(const Help &help, const po::options_description &known) {
  std::printf("%s\nOptions:\n", help.usage);
  for (const auto &option : known.options()) {
    std::string form = "--" + option->long_name();
    if (option->semantic()->min_tokens() > 0)
      form += "=" + option->format_parameter();
    else if (option->semantic()->max_tokens() > 0)
      form += "[=" + option->format_parameter() + "]";
    std::printf("  %-21s %s\n", form.c_str(), option->description().c_str());
  }
  std::printf("\nExamples:\n%s", help.examples);
}

} // namespace

void CommandLine::setByDefault(const std::string &name) {
  std::string variable = "HONE_" + name;
  std::ranges::transform(variable, variable.begin(),
                         [](char letter) { return letter == '-' ? '_' : std::toupper(letter); });
  if (const char *value = secure_getenv(variable.c_str());
      !given.contains(name) && !(value && *value))
    options.set(name);
}

std::string suggest(std::string_view word, const std::vector<std::string> &choices) {
  auto distance = [&](const std::string &choice) { return editDistance(word, choice); };
  const std::string &nearest = *std::ranges::min_element(choices, {}, distance);
  return distance(nearest) <= 2 ? "; did you mean '" + nearest + "'?" : "";
}

bool printDiagnostics(const std::vector<Diagnostic> &diagnostics) {
  bool hasError = false;
  for (const Diagnostic &diagnostic : diagnostics) {
    // The program must get `stderr` unused, free to become a wide stream.
    dprintf(STDERR_FILENO, "%s", diagnostic.text.c_str());
    hasError |= diagnostic.severity == Severity::Error;
  }
  return hasError;
}

void addCacheOptions(po::options_description &known) {
  auto add = known.add_options();
  add("cache-dir", po::value<std::string>()->value_name("DIR"),
      "where the cache is; by default $XDG_CACHE_HOME/hone");
  add("cache-size", po::value<std::string>()->value_name("SIZE"),
      "how large the cache may grow; by default 1g");
}

std::optional<CommandLine> parseCommandLine(Words words, po::options_description known,
                                            const Help &help) {
  known.add_options()("help,h", "print this help");
  po::options_description all;
  all.add(known).add_options()(otherWord, po::value<std::string>());
  const po::parsed_options parsed =
      po::command_line_parser({words.begin(), words.end()})
          .options(all)
          .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
          .extra_style_parser(takeOtherWord)
          .allow_unregistered()
          .run();

  CommandLine line;
  for (const po::option &option : parsed.options) {
    if (option.string_key == "help") {
      printHelp(help, known);
      return std::nullopt;
    }
    if (option.unregistered) {
      // Clang has long options too, such as --std=c11.
      rejectIfMistyped(option, known);
      line.rest.push_back(option.original_tokens.front());
    } else if (option.string_key == otherWord) {
      rejectIfOneDash(option.value.front(), known);
      line.rest.push_back(option.value.front());
    } else {
      line.given.insert(option.string_key);
      line.options.set(option.string_key, option.value.empty() ? "1" : option.value.front());
    }
  }
  return line;
}

} // namespace hone::command
