// The subcommands. Each takes the words after its name, and throws if it fails.
#pragma once

#include <span>

namespace hone::command {

using Words = std::span<char *>;

void manageCache(Words words);

/// Becomes the compiler, unless it is only asked for help.
void compile(Words words, bool isCxx);

/// Ends the process, unless it is only asked for help.
void runRepl(Words words);

/// A program that is loaded and ready to start.
class Program;

/// Null if there is nothing to run, as after `--help`.
Program *loadProgram(Words words);

/// Runs it as this process. The program's exceptions must find no handler on the way up.
[[noreturn]] void runProgram(Program &program);

} // namespace hone::command
