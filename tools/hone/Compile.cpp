// hone cc and hone c++
#include "Commands.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>
#include <unistd.h>
#include <vector>

namespace hone::command {
namespace {

constexpr const char *help =
    "Usage: hone cc CLANG-ARGUMENTS\n"
    "       hone c++ CLANG-ARGUMENTS\n\n"
    "Builds ordinary executables and shared libraries that carry their IR, and specialize\n"
    "themselves as they run. The arguments are Clang's, and the default is -O2.\n"
    "Where a command has to be one word, use honecc and honec++.\n\n"
    "Variables such as HONE_REPORT configure the result when it runs.\n\n"
    "Examples:\n"
    "  hone cc main.c filter.c -o filter\n"
    "  hone c++ -shared -fPIC plugin.cpp -o plugin.so\n"
    "  make CC='hone cc' CXX='hone c++'\n"
    "  HONE_REPORT=1 ./filter input.png\n";

std::filesystem::path findPlugin() {
  const auto commands = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // In the build folder, and then where it is installed.
  for (const char *libraries : {"../lib", HONE_LIBRARIES_FROM_COMMAND})
    if (auto path = commands / libraries / HONE_COMPILER_PLUGIN; exists(path))
      return path.lexically_normal();
  throw std::runtime_error("cannot find " HONE_COMPILER_PLUGIN " in '" +
                           (commands / HONE_LIBRARIES_FROM_COMMAND).lexically_normal().string() +
                           "': hone is not fully installed");
}

} // namespace

void compile(Words words, bool isCxx) {
  auto find = [&](std::string_view word) { return std::ranges::find(words, word); };
  if (words.size() == 1 && (find("--help") != words.end() || find("-h") != words.end())) {
    std::fputs(help, stdout);
    return;
  }
  std::vector<std::string> arguments{isCxx ? HONE_CLANG_PATH "++" : HONE_CLANG_PATH};
  auto addQuietly = [&](std::initializer_list<std::string> flags) {
    arguments.emplace_back("--start-no-unused-arguments");
    arguments.insert(arguments.end(), flags);
    arguments.emplace_back("--end-no-unused-arguments");
  };
  // IR that is asked for is the program's alone, and GNU as can't assemble the notes. Reports call
  // values by their names.
  if (std::ranges::none_of(std::array{"-emit-llvm", "-fno-integrated-as", "-no-integrated-as"},
                           [&](const char *flag) { return find(flag) != words.end(); }))
    addQuietly({"-fpass-plugin=" + findPlugin().string(), "-fno-discard-value-names"});
  addQuietly({"-O2"});
  const auto files = find("--");
  arguments.insert(arguments.end(), words.begin(), files);
  // Code is inlined across files at run time instead.
  addQuietly({"-fno-lto"});
  arguments.insert(arguments.end(), files, words.end());

  std::vector<char *> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(pointers.front(), pointers.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + arguments.front());
}

} // namespace hone::command
