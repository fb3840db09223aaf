// What the subcommands that load code have in common.
#pragma once

#include "CommandLine.h"

namespace hone::command {

/// Those that say how code is compiled.
void addEngineOptions(boost::program_options::options_description &known);

/// The files and compiler flags. Diagnostics get colour if they go to a terminal.
Inputs makeInputs(const CommandLine &line);

/// Prints the compiler's diagnostics, and the message after `prefix` unless one of them is the
/// cause.
void printFailure(const std::exception &error, const char *prefix);

} // namespace hone::command
