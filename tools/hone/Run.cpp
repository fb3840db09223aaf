// hone run
#include "Loading.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace po = boost::program_options;

namespace hone::command {

class Program {
public:
  Module module;
  std::string name;
  /// `main`'s, with the final null pointer.
  std::vector<char *> arguments;
};

namespace {

constexpr Help help = {
    "Usage: hone run [options] FILE... [-- ARGUMENTS]\n\n"
    "Runs the files as one program. They are C (.c), C++ (.cpp .cc .cxx), LLVM IR (.ll .bc),\n"
    "standard input (-, after -x) and native code to link against (.o .a .so).\n\n"
    "These flags mean what they mean to Clang:\n"
    "  -I -D -U -l -L -std= -x -g -w -W... -f... -m... -pthread -rdynamic\n\n"
    "Each option can come from a variable instead: --cache-dir from HONE_CACHE_DIR, and so on.\n",
    "  hone run hello.c\n"
    "  hone run -std=c++20 -Iinclude main.cpp filter.cpp -lz -- input.png\n"
    "  hone run --report filter.c\n"
    "  hone run --print-asm=blur --trace=trace.json filter.c\n"
    "  gdb --args hone run -g filter.c\n"
    "  perf record hone run --perf filter.c && perf report\n"
    "  echo 'int main() { return 7; }' | hone run -x c -\n"};

po::options_description describeOptions() {
  po::options_description known;
  addEngineOptions(known);
  auto add = known.add_options();
  add("strict", "find every unresolved symbol before main starts");
  add("report", po::value<std::string>()->value_name("FILE")->implicit_value("", ""),
      "say what was bound and specialized: text on stderr, or JSON in FILE");
  add("trace", po::value<std::string>()->value_name("FILE"),
      "write a timeline of compiles and tier changes, for Perfetto");
  add("print-ir", po::value<std::string>()->value_name("FUNCTION"),
      "at the end, print the IR of each of its tiers on stderr");
  add("print-asm", po::value<std::string>()->value_name("FUNCTION"),
      "the same for its machine code");
  add("perf", "tell Linux perf the names of compiled functions");
  add("backtrace", po::value<std::string>()->value_name("0")->implicit_value("", ""),
      "print a backtrace on a crash, as by default, or with 0 don't");
  return known;
}

/// The status is the dynamic loader's for a symbol that it can't find.
void failCall(void *, const char *function, const char *cause) {
  std::fflush(stdout);
  dprintf(STDERR_FILENO, "hone: cannot call '%s': %s\n", function, cause);
  // Unlike fflush(nullptr), this doesn't wait for a thread that is blocked reading a stream.
  fcloseall();
  _exit(127);
}

bool mayNameBitcode(std::string_view word) {
  return word.ends_with(".bc") || word.ends_with(".o") || word == "ir" || word == "-xir";
}

/// Baseline frames are several times larger than those of optimized code.
void enlargeStacks() {
  constexpr size_t factor = 8;
  // The kernel leaves at least 128 MiB below the main stack, whatever the limit was at exec.
  constexpr size_t largest = size_t(120) << 20;
  auto enlarge = [&](size_t size) {
    return size < largest ? std::min(size * factor, largest) : size;
  };

  if (rlimit limit; getrlimit(RLIMIT_STACK, &limit) == 0) {
    limit.rlim_cur = std::min<rlim_t>(enlarge(limit.rlim_cur), limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
  if (pthread_attr_t attributes; pthread_getattr_default_np(&attributes) == 0) {
    size_t size = 0;
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_setstacksize(&attributes, enlarge(size));
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
  }
}

} // namespace

Program *loadProgram(Words words) {
  const auto separator = std::ranges::find(words, std::string_view("--"));
  std::optional<CommandLine> line =
      parseCommandLine({words.begin(), separator}, describeOptions(), help);
  if (!line)
    return nullptr;
  line->options.onFailedCall(failCall);
  line->setByDefault("backtrace");
  if (std::ranges::any_of(line->rest, mayNameBitcode))
    line->options.set("catch-reader-crashes");

  enlargeStacks();
  // It is never freed: exit handlers and other threads run its code to the very end.
  static Program *const program =
      new Program{Runtime(line->options).loadProgram(makeInputs(*line)), {}, {}};
  printDiagnostics(program->module.diagnostics());
  program->name = program->module.name();
  program->arguments.push_back(program->name.data());
  if (separator != words.end())
    program->arguments.insert(program->arguments.end(), separator + 1, words.end());
  program->arguments.push_back(nullptr);
  return program;
}

void runProgram(Program &program) {
  program_invocation_name = program.name.data();
  program_invocation_short_name = basename(program_invocation_name);
  std::exit(program.module.runMain(program.arguments.size() - 1, program.arguments.data()));
}

} // namespace hone::command
