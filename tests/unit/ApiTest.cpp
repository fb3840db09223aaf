// The public API, used rightly.
#include "ScratchFolder.h"

#include <doctest/doctest.h>
#include <hone/hone.hpp>

#include <array>
#include <csignal>
#include <sstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using doctest::Contains;

extern "C" int squareThroughCApi(int value);

TEST_CASE("a C host can load and call") { CHECK(squareThroughCApi(12) == 144); }

TEST_CASE("code loads from a file, source and IR") {
  const ScratchFolder folder;
  hone::Runtime runtime;
  const std::string source = "int scale(int x) { return x * FACTOR; }";
  const hone::Module fromFile = runtime.load(folder.write("scale.c", source), {"-DFACTOR=3"});
  const hone::Module fromSource = runtime.loadBuffer("no/such/folder.c", source, {"-DFACTOR=4"});
  const hone::Module fromIR = runtime.loadBuffer("scale.ll", R"(
    define i32 @scale(i32 %x) {
      %product = mul i32 %x, 5
      ret i32 %product
    })");
  CHECK(fromFile.function<int(int)>("scale")(2) == 6);
  CHECK(fromSource.function<int(int)>("scale")(2) == 8);
  CHECK(fromIR.function<int(int)>("scale")(2) == 10);
  CHECK(fromIR.name() == std::string("scale.ll"));
}

TEST_CASE("several buffers link into one module") {
  hone::Inputs inputs;
  inputs.addBuffer("data.c", "int base = 40;")
      .addArguments({"-x", "c++"})
      .addBuffer("code", "extern \"C\" { extern int base; int get() { return base + 2; } }");
  const hone::Module module = hone::Runtime().load(inputs);
  CHECK(module.function<int()>("get")() == 42);
  module.variable<int>("base") = 1;
  CHECK(module.function<int()>("get")() == 3);
}

TEST_CASE("constructors run at load and destructors at unload, and both see the host") {
  static std::string events;
  int number = 7;
  hone::Runtime runtime;
  runtime.define("note", +[](const char *event) { events += event; });
  runtime.define("number", &number);
  {
    const hone::Module module = runtime.loadBuffer("life.c", R"(
      void note(const char *);
      extern int number;
      __attribute__((constructor)) static void start(void) { note("start "); number++; }
      __attribute__((destructor)) static void end(void) { note("end"); })");
    CHECK(events == "start ");
    CHECK(number == 8);
  }
  CHECK(events == "start end");
}

TEST_CASE("a program's constructors wait for main, and get its arguments") {
  hone::Inputs inputs;
  inputs.addBuffer("program.c", R"(
    int count;
    __attribute__((constructor)) static void start(int argc) { count += argc; }
    int main(int argc, char **argv) { return count * 10 + (argv[1][0] - '0'); })");
  const hone::Module module = hone::Runtime().loadProgram(inputs);
  CHECK(module.variable<int>("count") == 0);
  char name[] = "program";
  char digit[] = "3";
  char *arguments[] = {name, digit, nullptr};
  CHECK(module.runMain(2, arguments) == 23);
  CHECK(module.runMain(2, arguments) == 23);
}

TEST_CASE("warnings are data, from the cache too") {
  hone::Runtime runtime;
  for (unsigned cached : {0, 1}) {
    const hone::Module module =
        runtime.loadBuffer("warn.c", "void f(void) {\n  int idle;\n}", {"-Wall"});
    CHECK(module.statistics().cached_units == cached);
    const std::vector<hone::Diagnostic> diagnostics = module.diagnostics();
    REQUIRE(diagnostics.size() == 1);
    CHECK(diagnostics[0].severity == hone::Severity::Warning);
    CHECK(diagnostics[0].file == "warn.c");
    CHECK(diagnostics[0].line == 2);
    CHECK(diagnostics[0].column == 7);
    CHECK(diagnostics[0].message == "unused variable 'idle'");
    CHECK(diagnostics[0].text.c_str() == Contains("int idle;"));
  }
}

TEST_CASE("statistics and reports show what was compiled") {
  hone::Runtime runtime(hone::Options().set("tiering", "optimized").set("no-cache"));
  const hone::Module module =
      runtime.loadBuffer("two.cpp", "int used(int x) { return x; } int cold() { return 0; }");
  CHECK(module.function<int(int)>("_Z4usedi")(1) == 1);
  runtime.wait();
  const hone::Statistics statistics = module.statistics();
  CHECK(statistics.units == 1);
  CHECK(statistics.functions == 2);
  CHECK(statistics.compiled_functions == 1);
  CHECK(statistics.optimized_functions == 1);
  CHECK(module.report().c_str() == Contains("used(int)"));
  CHECK(module.report(hone::ReportFormat::Json).c_str() == Contains(R"("tier": "uncompiled")"));
}

TEST_CASE("the report option writes its file at unload") {
  const ScratchFolder folder;
  const std::string file = folder.path() + "/report.json";
  {
    const hone::Module module =
        hone::Runtime(hone::Options().set("report", file)).loadBuffer("a.c", "void f(void) {}");
    CHECK(!std::filesystem::exists(file));
  }
  std::ostringstream report;
  report << std::ifstream(file).rdbuf();
  CHECK(report.str().c_str() == Contains(R"("symbol": "f")"));
}

TEST_CASE("threads can load at once") {
  hone::Runtime runtime;
  std::array<int, 4> results = {};
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (size_t index = 0; index < results.size(); ++index)
      threads.emplace_back([&, index] {
        const std::string source = "int get(void) { return " + std::to_string(index + 1) + "; }";
        results[index] = runtime.loadBuffer("get.c", source).function<int()>("get")();
      });
  }
  CHECK(results == std::array{1, 2, 3, 4});
}

TEST_CASE("signal handlers are left alone") {
  auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int number = 1; number < SIGSYS; ++number)
      if (struct sigaction action; sigaction(number, nullptr, &action) == 0)
        all.push_back(action.sa_handler);
    return all;
  };
  const auto before = handlers();
  const hone::Module module = hone::Runtime().loadBuffer("one.c", "int one(void) { return 1; }");
  CHECK(module.function<int()>("one")() == 1);
  CHECK((handlers() == before));
}

TEST_CASE("a failed first call goes to the callback") {
  hone::Options options;
  options.onFailedCall([](void *, const char *function, const char *) {
    _exit(function == std::string("absent(int)") ? 42 : 1);
  });
  const hone::Module module = hone::Runtime(options).loadBuffer(
      "call.cpp", "int absent(int); extern \"C\" int call() { return absent(1); }");
  const pid_t child = fork();
  if (child == 0)
    _exit(module.function<int()>("call")());
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(WIFEXITED(status));
  CHECK(WEXITSTATUS(status) == 42);
}

TEST_CASE("the cache can be described and cleared") {
  const ScratchFolder folder;
  hone::Options options;
  options.set("cache-dir", folder.path());
  hone::Runtime(options).loadBuffer("a.c", "int a;");
  CHECK(hone::describeCache(options).find("entries: 0") == std::string::npos);
  hone::clearCache(options);
  CHECK(hone::describeCache(options).c_str() == Contains("entries: 0"));
}
