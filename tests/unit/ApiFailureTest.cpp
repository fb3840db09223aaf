// The public API, given wrong calls and bad code.
#include "Checks.h"
#include "ScratchFolder.h"

#include <sstream>

static bool rejectsNull(hone_error *error) {
  return std::string_view(hone::Error(error).what()).ends_with("was given a null argument");
}

TEST_CASE("null arguments are errors") {
  const hone::Options options;
  const hone::Inputs inputs;
  hone::Runtime runtime;
  const hone::Module module = runtime.loadBuffer("a.c", "int a;");
  hone_module *loaded = nullptr;
  void *address = nullptr;
  char *text = nullptr;
  int status = 0;

  CHECK(rejectsNull(hone_options_set(nullptr, "cpu", "x86-64")));
  CHECK(rejectsNull(hone_options_set(options.get(), "cpu", nullptr)));
  CHECK(rejectsNull(hone_options_on_failed_call(options.get(), nullptr, nullptr)));
  CHECK(rejectsNull(hone_inputs_add_argument(inputs.get(), nullptr)));
  CHECK(rejectsNull(hone_inputs_add_buffer(inputs.get(), "a.c", nullptr, 1)));
  CHECK(rejectsNull(hone_runtime_new(options.get(), nullptr)));
  CHECK(rejectsNull(hone_runtime_define(runtime.get(), "name", nullptr)));
  CHECK(rejectsNull(hone_runtime_load(runtime.get(), nullptr, &loaded)));
  CHECK(rejectsNull(hone_runtime_load_program(nullptr, inputs.get(), &loaded)));
  CHECK(rejectsNull(hone_runtime_wait(nullptr)));
  CHECK(rejectsNull(hone_module_lookup(nullptr, "a", &address)));
  CHECK(rejectsNull(hone_module_run_main(module.get(), 0, nullptr, &status)));
  CHECK(rejectsNull(hone_module_statistics(module.get(), nullptr)));
  CHECK(rejectsNull(hone_module_report(nullptr, HONE_REPORT_TEXT, &text)));
  CHECK(rejectsNull(hone_options_on_event(options.get(), nullptr, nullptr)));
  CHECK(rejectsNull(hone_inputs_define(inputs.get(), nullptr, &status)));
  CHECK(rejectsNull(hone_inputs_link_module(inputs.get(), nullptr)));
  CHECK(rejectsNull(hone_inputs_hide_process(nullptr)));
  CHECK(rejectsNull(hone_runtime_code_size(runtime.get(), nullptr)));
  CHECK(rejectsNull(hone_module_lookup_function(module.get(), "a", nullptr, &address)));
  CHECK(rejectsNull(hone_module_compile(nullptr, "a")));
  CHECK(rejectsNull(hone_module_reload(module.get(), nullptr)));
  CHECK(rejectsNull(hone_request_fix_argument(nullptr, 0, &status, sizeof status)));
  CHECK(rejectsNull(hone_request_freeze(nullptr, &status, sizeof status)));
  CHECK(rejectsNull(hone_module_specialize(module.get(), "a", "void()", nullptr, nullptr)));
  CHECK(rejectsNull(hone_specialization_wait(nullptr)));
  CHECK(rejectsNull(hone_cache_describe(options.get(), nullptr)));
}

TEST_CASE("accessors and deleters allow null") {
  CHECK(*hone_error_message(nullptr) == '\0');
  CHECK(*hone_module_name(nullptr) == '\0');
  CHECK(!hone_error_diagnostic(nullptr, 0));
  CHECK(!hone_module_diagnostic(nullptr, 0));
  CHECK(!hone_specialization_address(nullptr));
  hone_specialization_delete(nullptr);
  hone_request_delete(nullptr);
  hone_error_delete(nullptr);
  hone_string_delete(nullptr);
  hone_options_delete(nullptr);
  hone_inputs_delete(nullptr);
  hone_runtime_delete(nullptr);
  hone_module_delete(nullptr);
}

TEST_CASE("bad options are refused") {
  hone::Options options;
  CHECK_FAILS(options.set("colour", "red"), "unknown option 'colour'");
  CHECK_FAILS(options.set("tiering", "fast"), "'fast' is not adaptive");
  CHECK_FAILS(options.set("strict", "maybe"), "'maybe' is not 1 or 0");
  CHECK_FAILS(options.set("cache-size", "big"), "'big' is not a size");
  CHECK_FAILS(options.set("code-limit", "0"), "'0' is not a size");
  CHECK_FAILS(options.set("threads", "0"), "'0' is not a number from 1 up");
  CHECK_FAILS(options.set("report", "/no/such/folder/report.json"), "can be written");
  CHECK_FAILS(hone::Runtime{options.set("cpu", "abacus")}, "abacus");
}

TEST_CASE("a bad variable is an error unless the option is set") {
  setenv("HONE_TIERING", "fast", /*replace=*/1);
  CHECK_FAILS(hone::Runtime(), "HONE_TIERING");
  CHECK_FAILS(hone::describeCache(), "HONE_TIERING");
  CHECK_NOTHROW(hone::Runtime(hone::Options().set("tiering", "baseline")));
  unsetenv("HONE_TIERING");
}

TEST_CASE("a cache in an impossible place can't be cleared") {
  const ScratchFolder folder;
  CHECK_FAILS(hone::clearCache(hone::Options().set("cache-dir", folder.write("file", ""))),
              "Not a directory");
}

TEST_CASE("buffers need distinct names that tell their language") {
  CHECK_FAILS(hone::Inputs().addBuffer("a.c", "").addBuffer("a.c", ""), "already a buffer");
  CHECK_FAILS(hone::Inputs().addBuffer("-a.c", ""), "start with '-'");
  CHECK_FAILS(hone::Runtime().loadBuffer("query", "int a;"), "language");
}

TEST_CASE("a name can be defined only once") {
  hone::Runtime runtime;
  int number = 0;
  runtime.define("number", &number);
  CHECK_FAILS(runtime.define("number", &number), "'number' is already defined");
}

TEST_CASE("a failed load names the cause, and leaves the runtime usable") {
  hone::Runtime runtime;
  CHECK_FAILS(runtime.load(hone::Inputs()), "no input files");
  CHECK_FAILS(runtime.load("/no/such/file.c"), "'/no/such/file.c': No such file");
  CHECK_FAILS(runtime.loadBuffer("a.c", "", {"-std=c2"}), "c2");
  CHECK_FAILS(runtime.loadBuffer("a.c", "int a = b;"), "a.c:1:9: use of undeclared identifier 'b'");
  CHECK_FAILS(runtime.loadBuffer("a.ll", "define nonsense"), "a.ll:1:8: expected type");
  CHECK_FAILS(runtime.loadBuffer("a.bc", "BC\xC0\xDE"), "a.bc");
  CHECK_FAILS(runtime.loadProgram(hone::Inputs().addBuffer("a.c", "int a;")), "main");
  CHECK(runtime.loadBuffer("a.c", "int a = 1;").variable<int>("a") == 1);
}

TEST_CASE("invalid IR is an error") {
  CHECK_FAILS(hone::Runtime().loadBuffer("a.ll", R"(
    define i32 @f() {
      %early = add i32 %late, 1
      %late = add i32 %early, 1
      ret i32 %late
    })"),
              "does not dominate");
}

TEST_CASE("bitcode that is cut short anywhere is an error") {
  std::ostringstream file;
  file << std::ifstream(SMALL_BITCODE).rdbuf();
  const std::string bitcode = file.str();
  hone::Runtime runtime(hone::Options().set("strict").set("no-cache"));
  auto call = [&](size_t size) {
    const hone::Module module = runtime.loadBuffer("small.bc", bitcode.substr(0, size));
    return module.function<unsigned(unsigned)>("step")(1);
  };
  REQUIRE(call(bitcode.size()) == 2);
  size_t errors = 0;
  for (size_t size = 0; size < bitcode.size(); ++size) {
    try {
      // The file ends with padding and tables that may not be needed.
      const unsigned result = call(size);
      CHECK(result == 2);
    } catch (const hone::Error &) {
      ++errors;
    }
  }
  CHECK(errors > bitcode.size() * 9 / 10);
}

TEST_CASE("source can't crash the compiler by pragma or by depth") {
  hone::Runtime runtime;
  CHECK_NOTHROW(runtime.loadBuffer("a.c", "#pragma clang __debug crash"));
  CHECK_FAILS(runtime.loadBuffer("a.c", "int a = " + std::string(100000, '(')), "nesting level");
}

TEST_CASE("a failed load has the compiler's diagnostics") {
  std::vector<hone::Diagnostic> diagnostics;
  try {
    hone::Runtime().loadBuffer("twice.c", "int a = 1;\nint a = 2;");
  } catch (const hone::Error &error) {
    diagnostics = error.diagnostics();
  }
  REQUIRE(diagnostics.size() == 2);
  CHECK(diagnostics[0].severity == hone::Severity::Error);
  CHECK(diagnostics[0].line == 2);
  CHECK(diagnostics[1].severity == hone::Severity::Note);
  CHECK(diagnostics[1].line == 1);
}

TEST_CASE("only a strict load minds a call that can't be made") {
  const char *source = "int absent(void); int call(void) { return absent(); }";
  CHECK_NOTHROW(hone::Runtime().loadBuffer("a.c", source));
  CHECK_FAILS(hone::Runtime(hone::Options().set("strict")).loadBuffer("a.c", source), "absent");
}

TEST_CASE("a module gives only what it has") {
  const hone::Module module = hone::Runtime().loadBuffer("a.c", "static int hidden; int shown;");
  char name[] = "a";
  char *arguments[] = {name, nullptr};
  CHECK_FAILS(module.lookup("hidden"), "hidden");
  CHECK_FAILS(module.runMain(1, arguments), "main");
  CHECK_FAILS(module.runMain(0, arguments), "null pointer");
}
