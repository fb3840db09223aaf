// Reloading.
#include "Checks.h"

static hone::Inputs versionOf(int number, const std::string &more = "") {
  return sourceOf("int calls; int get(int x) { calls++; return x * " + std::to_string(number) +
                  "; }" + more);
}

TEST_CASE("a reload puts new code behind old pointers, in every tier") {
  for (const char *tiering : {"adaptive", "baseline", "optimized", "stress"}) {
    hone::Module module = hone::Runtime(hone::Options().set("tiering", tiering)).load(versionOf(1));
    const auto get = module.function<int(int)>("get");
    for (int version = 2; version < 5; ++version) {
      module.reload(versionOf(version));
      int sum = 0;
      for (int call = 0; call < 10000; ++call)
        sum += get(1);
      CHECK(sum == 10000 * version);
      CHECK((module.function<int(int)>("get").get() == get.get()));
    }
    CHECK(module.statistics().reloads == 3);
  }
}

TEST_CASE("each version has its own variables") {
  hone::Module module = hone::Runtime().load(versionOf(1));
  const auto get = module.function<int(int)>("get");
  const int &oldCalls = module.variable<int>("calls");
  get(0);
  module.reload(versionOf(2));
  get(0);
  get(0);
  CHECK(oldCalls == 1);
  CHECK(module.variable<int>("calls") == 2);
}

TEST_CASE("a failed reload changes nothing") {
  hone::Module module = hone::Runtime().load(versionOf(1));
  const auto get = module.function<int(int)>("get");
  CHECK_FAILS(module.reload(sourceOf("int get(")), "source.c:1");
  CHECK_FAILS(module.reload(sourceOf("int other;")), "the new version doesn't define it");
  CHECK_FAILS(module.reload(sourceOf("int get;")), "not an ordinary function");
  CHECK_FAILS(module.reload(sourceOf("long get(int x) { return x; }")), "to i64(i32)");
  CHECK_FAILS(module.reload(sourceOf("int absent(void); int get(int x) { return absent(); }")),
              "undefined symbol 'absent'");
  CHECK(get(7) == 7);
  CHECK(module.statistics().reloads == 0);
}

TEST_CASE("functions that the host never asked for may change or go") {
  hone::Module module = hone::Runtime().load(versionOf(1, "void gone(void) {} void f(void) {}"));
  module.reload(versionOf(2, "int f(int x) { int unused; return x; }").addArguments({"-Wall"}));
  CHECK_FAILS(module.lookup("gone"), "no definition");
  CHECK(module.function<int(int)>("f")(3) == 3);
  CHECK(module.diagnostics().size() == 1);
}

TEST_CASE("a call that is under way finishes in the old version") {
  static hone::Module *reloaded = nullptr;
  hone::Runtime runtime;
  runtime.define("pause_here", +[] { reloaded->reload(versionOf(2)); });
  hone::Module module = runtime.load(sourceOf(R"(
    void pause_here(void);
    int helper(int x) { return x + 100; }
    int get(int x) { pause_here(); return helper(x); })"));
  reloaded = &module;
  const auto get = module.function<int(int)>("get");
  CHECK(get(1) == 101);
  CHECK(get(1) == 2);
}

TEST_CASE("specializations and linked modules follow a reload") {
  hone::Runtime runtime;
  hone::Module module = runtime.load(versionOf(1));
  const hone::Module user =
      runtime.load(sourceOf("int get(int); int use(void) { return get(5); }").link(module));
  const auto fixed = module.function<int(int)>("get").specialize(5);
  module.reload(versionOf(2));
  CHECK(fixed(5) == 10);
  fixed.wait();
  CHECK(fixed(5) == 10);
  CHECK(user.function<int()>("use")() == 10);
}

TEST_CASE("each version's destructors run at unload, with its own code") {
  static std::string events;
  hone::Runtime runtime;
  runtime.define(
      "note", +[](char sign, int number) { (events += sign) += std::to_string(number); });
  const std::string lifetime = R"(
    void note(char, int);
    __attribute__((constructor)) static void start(void) { note('+', get(1)); }
    __attribute__((destructor)) static void end(void) { note('-', get(1)); })";
  {
    hone::Module module = runtime.load(versionOf(1, lifetime));
    module.lookup("get");
    module.reload(versionOf(2, lifetime));
    module.reload(versionOf(3, lifetime));
    CHECK(events == "+1+2+3");
  }
  CHECK(events == "+1+2+3-3-2-1");
}

TEST_CASE("a reload can't change the size of a structure that a function in use returns") {
  auto returning = [](const std::string &count) {
    return sourceOf("struct Row { long cells[" + count +
                    "]; }; struct Row get(void) { return (struct Row){1}; }");
  };
  hone::Module module = hone::Runtime().load(returning("4"));
  struct Row {
    long cells[4];
  };
  const auto get = module.function<Row()>("get");
  CHECK_FAILS(module.reload(returning("400")), "has changed its size");
  module.reload(returning("4"));
  CHECK(get().cells[0] == 1);
}
