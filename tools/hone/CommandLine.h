// What the subcommands' command lines have in common.
#pragma once

#include "Commands.h"

#include <hone/hone.hpp>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>

#include <optional>
#include <set>

namespace hone::command {

struct CommandLine {
  /// Switches an option on, unless the command line or the environment has had its say.
  void setByDefault(const std::string &name);

  Options options;
  std::set<std::string> given;
  /// Every word that isn't one of hone's own options, in order.
  std::vector<std::string> rest;
};

struct Help {
  const char *usage;
  const char *examples;
};

/// Each of the `known` options sets the library's option of the same name.
/// Gives nothing once it has answered `--help`.
std::optional<CommandLine>
parseCommandLine(Words words, boost::program_options::options_description known, const Help &help);

void addCacheOptions(boost::program_options::options_description &known);

/// Prints them on stderr, and returns whether one is an error.
bool printDiagnostics(const std::vector<Diagnostic> &diagnostics);

/// "; did you mean 'CHOICE'?" if one of the choices is close to `word`, and otherwise empty.
std::string suggest(std::string_view word, const std::vector<std::string> &choices);

} // namespace hone::command
