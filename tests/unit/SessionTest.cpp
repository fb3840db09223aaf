#include "Checks.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace {

std::atomic<int> notes;
void note(int amount) { notes += amount; }

} // namespace

TEST_CASE("a session evaluates code with the host's definitions") {
  hone::Runtime runtime;
  runtime.define("note", &note);
  const hone::Module module = runtime.load(sourceOf("int linked(void) { return 5; }"));
  notes = 0;
  {
    hone::Session session(runtime, hone::Inputs().link(module));
    CHECK(session.evaluate(R"(extern "C" void note(int); extern "C" int linked();)").type.empty());
    session.evaluate("struct Last { ~Last() { note(10); } } last; int total = linked(); note(1);");
    session.variable<int>("total") += 1;
    const hone::Value value = session.evaluate("std::vector{total}");
    CHECK(value.type == "std::vector<int>");
    CHECK(value.text == "{ 6 }");
    CHECK(session.typeOf("&total") == "int *");
    session.evaluate("total == 1;");
    REQUIRE_FALSE(session.diagnostics().empty());
    CHECK(session.diagnostics().front().severity == hone::Severity::Warning);
    CHECK(notes == 1);
  }
  CHECK(notes == 11);
}

TEST_CASE("a session reports mistakes without signal handlers") {
  hone::Runtime runtime;
  struct sigaction before, after;
  sigaction(SIGSEGV, nullptr, &before);
  hone::Session session(runtime);
  for (const auto &[code, isIncomplete] : {std::pair{"int f() {", true},
                                           {"if (1)", true},
                                           {"1 +", true},
                                           {"unknown", false},
                                           {"1 )", false}})
    try {
      session.evaluate(code);
      FAIL(code);
    } catch (const hone::Error &error) {
      CHECK(error.isIncomplete() == isIncomplete);
    }
  CHECK_FAILS(session.evaluate("int absent(); absent()"), "undefined symbol");
  CHECK_FAILS(session.evaluate("throw 1.5;"), "uncaught exception of type double");
  CHECK_FAILS(session.evaluate("int zero = 0; 1 / zero"), "division by zero");
  CHECK_FAILS(session.undo(), "nothing to undo");
  CHECK(session.evaluate("1 + 1").text == "2");
  sigaction(SIGSEGV, nullptr, &after);
  CHECK(bool(before.sa_sigaction == after.sa_sigaction));

  hone_error *error = hone_session_evaluate(session.get(), nullptr, nullptr);
  CHECK(error);
  hone_error_delete(error);
}

TEST_CASE("a session completes names") {
  using Names = std::vector<std::string>;
  hone::Runtime runtime;
  hone::Session session(runtime);
  session.evaluate("namespace geometry { class Shape { int hidden; public: int height, width; }; }"
                   "auto shapes = std::make_unique<geometry::Shape>();");
  CHECK(session.complete("1 + geom") == Names{"geometry"});
  CHECK(session.complete("geometry::") == Names{"Shape"});
  CHECK(session.complete("f(shapes->") == Names{"height", "width"});
  CHECK(session.complete("shapes.rel") == Names{"release"});
  CHECK(session.complete("unknown.").empty());
  CHECK(session.evaluate("shapes->width").text == "0");
}

TEST_CASE("another thread calls a session's function while it is redefined") {
  hone::Runtime runtime;
  hone::Session session(runtime, hone::Inputs().addArguments({"-x", "c"}));
  session.evaluate("int version(void) { return 0; } int caller(void) { return version(); }");
  auto *caller = session.function<int()>("caller");
  constexpr int last = 30;
  std::atomic<int> seen = 0;
  std::thread other([&] {
    while (seen < last)
      seen = caller();
  });
  for (int version = 1; version <= last; ++version) {
    session.evaluate("int version(void) { return " + std::to_string(version) + "; }");
    while (seen < version)
      std::this_thread::yield();
    runtime.wait();
    CHECK(caller() == version);
  }
  other.join();
}

TEST_CASE("a host that opts in survives crashes and can interrupt") {
  hone::Runtime runtime;
  runtime.define("note", &note);
  hone::Session session(runtime, hone::Inputs().addArguments({"-x", "c"}));
  hone::Session::catchSignals();
  CHECK_FAILS(session.evaluate("*(volatile int *)0 = 1;"), "null pointer");
  notes = 0;
  std::thread stopper([&] {
    while (!notes)
      std::this_thread::yield();
    session.interrupt();
  });
  CHECK_FAILS(session.evaluate("void note(int); note(1); for (;;) {}"), "interrupted");
  stopper.join();
  CHECK(session.evaluate("2 * 3").text == "6");
}
