// The hone command: picks a subcommand, and reports its failure.
#include "Loading.h"

#include <cstdio>
#include <cstdlib>

using namespace hone::command;

static constexpr const char *usage =
    "Usage: hone COMMAND [options]\n\n"
    "hone runs C, C++ and LLVM IR, and specializes hot code for this CPU and the values in use.\n\n"
    "Commands:\n"
    "  run          run a program\n"
    "  repl         run C or C++ as you type it\n"
    "  cc, c++      build a program or a plugin that specializes itself\n"
    "  cache        show or clear the cache\n\n"
    "Options:\n"
    "  -h, --help   print this help; each command has its own\n"
    "  --version    print the version\n\n"
    "Examples:\n"
    "  hone run hello.c\n"
    "  hone run --report main.cpp filter.cpp -- input.png\n"
    "  hone cc -shared -fPIC filter.c -o filter.so\n"
    "  hone cache info\n";

/// Returns a program if one is left to run.
static Program *dispatch(const std::string &command, Words words) {
  if (std::string option = "--help"; command == "help" && !words.empty()) {
    char *word = option.data();
    return dispatch(words.front(), {&word, 1});
  }
  if (command == "run")
    return loadProgram(words);
  if (command == "cache")
    manageCache(words);
  else if (command == "repl")
    runRepl(words);
  else if (command == "cc" || command == "c++")
    compile(words, command == "c++");
  else if (command == "--help" || command == "-h" || command == "help")
    std::fputs(usage, stdout);
  else if (command == "--version")
    std::printf("hone %s\n", hone::version());
  else if (std::string suggestion =
               suggest(command, {"run", "repl", "cc", "c++", "cache", "--help", "--version"});
           !suggestion.empty())
    throw std::runtime_error("unknown command '" + command + "'" + suggestion);
  else
    throw std::runtime_error("unknown command '" + command + "'; 'hone --help' lists them");
  return nullptr;
}

// NOLINTNEXTLINE(bugprone-exception-escape): the program's exceptions must go uncaught.
int main(int argc, char **argv) {
  // As `honecc`, its name is the command.
  const std::string_view name = argc ? argv[0] : "";
  const bool isCompiler = name.ends_with("honecc") || name.ends_with("honec++");
  if (argc < 2 && !isCompiler) {
    std::fputs(usage, stderr);
    return EXIT_FAILURE;
  }
  Program *program = nullptr;
  try {
    program = isCompiler ? dispatch(name.ends_with("cc") ? "cc" : "c++", {argv + 1, argv + argc})
                         : dispatch(argv[1], {argv + 2, argv + argc});
  } catch (const std::exception &error) {
    printFailure(error, "hone");
    return EXIT_FAILURE;
  }
  if (program)
    runProgram(*program);
}
