// What a module sees, and what a host finds in it.
#include "Checks.h"

#include <optional>

TEST_CASE("a module's own definitions come before the runtime's") {
  int shared = 1, own = 2;
  hone::Runtime runtime;
  runtime.define("number", &shared);
  const char *source = "extern int number; int get(void) { return number; }";
  CHECK(runtime.load(sourceOf(source).define("number", &own)).function<int()>("get")() == 2);
  CHECK(runtime.load(sourceOf(source)).function<int()>("get")() == 1);
  CHECK_FAILS(hone::Inputs().define("a", &own).define("a", &own), "'a' is already defined");
}

TEST_CASE("the process can be hidden") {
  hone::Runtime runtime(hone::Options().set("strict"));
  const char *source = "int atoi(const char *); int parse(const char *text) { return atoi(text); }";
  CHECK_FAILS(runtime.load(sourceOf(source).hideProcess()), "undefined symbol 'atoi'");
  CHECK_FAILS(runtime.load(sourceOf("extern char **environ; void *p = &environ;").hideProcess()),
              "undefined symbol 'environ'");
  CHECK(runtime.load(sourceOf(source).hideProcess().addArguments({"-lc"}))
            .function<int(const char *)>("parse")("12") == 12);
  CHECK(runtime.load(sourceOf(source).hideProcess().define(
                         "atoi", +[](const char *) { return 5; }))
            .function<int(const char *)>("parse")("12") == 5);
}

TEST_CASE("what compilers call unasked is never hidden") {
  const hone::Module module =
      hone::Runtime().load(hone::Inputs().hideProcess().addBuffer("a.cpp", R"(
    struct Large { int values[1000]; } from = {{7}}, to;
    int copy() { try { to = from; throw to.values[0]; } catch (int value) { return value; } })"));
  CHECK(module.function<int()>("copy")() == 7);
}

TEST_CASE("a module links against another, and keeps it loaded") {
  static int unloads = 0;
  hone::Runtime runtime;
  runtime.define("unloads", &unloads);
  std::optional<hone::Module> base = runtime.load(sourceOf(R"(
    extern int unloads;
    int total;
    void add(int amount) { total += amount; }
    __attribute__((destructor)) static void end(void) { unloads++; })"));
  hone::Inputs inputs = sourceOf(R"(
    extern int total;
    void add(int);
    int twice(int amount) { add(amount); add(amount); return total; })");
  CHECK_FAILS(runtime.load(inputs).compile(), "undefined symbol 'add'");

  std::optional<hone::Module> user = runtime.load(inputs.link(*base));
  CHECK(user->function<int(int)>("twice")(2) == 4);
  CHECK(base->variable<int>("total") == 4);
  CHECK_FAILS(base->reload(sourceOf("int total;").link(*user)), "cycle");
  base.reset();
  CHECK(user->function<int(int)>("twice")(1) == 6);
  CHECK(unloads == 0);
  user.reset();
  CHECK(unloads == 1);
  CHECK_FAILS(runtime.load(inputs), "has been unloaded");
}

TEST_CASE("C++ names are found, and signatures choose among overloads") {
  const hone::Module module = hone::Runtime().loadBuffer("shape.cpp", R"(
    namespace shape {
    int sides = 4;
    int area(int side) { return side * side; }
    double area(double side) { return side * side / 2; }
    })");
  CHECK(module.variable<int>("shape::sides") == 4);
  CHECK(module.function<int(int)>("shape::area")(3) == 9);
  CHECK(module.function<double(double)>("shape::area")(3) == 4.5);
  CHECK(module.lookup("shape::area(int)") == module.lookup("_ZN5shape4areaEi"));
  CHECK_FAILS(module.lookup("shape::area"), "ambiguous");
  CHECK_FAILS(module.lookup("area"), "no definition of 'area'");
  CHECK_FAILS(module.function<float(float)>("shape::area"), "'shape::area(int)' is i32(i32)");
}

TEST_CASE("signatures are checked") {
  struct Pair {
    double x, y;
  };
  struct Large {
    long values[4];
  };
  enum class Mode : short { On = 1 };
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    struct pair { double x, y; };
    struct large { long values[4]; };
    int variable;
    _Bool mixed(char c, short mode, const int *p, float f) { return c + mode + *p == f; }
    double sum(int scale, struct pair p, long shift) { return scale * (p.x + p.y) + shift; }
    struct large fill(long value, struct large l) { l.values[3] = value; return l; }
    int first(int count, ...) { return count; })"));
  CHECK(module.function<bool(char, Mode, const int &, float)>("mixed")(1, Mode::On, 2, 4));
  CHECK(module.function<double(int, Pair, long)>("sum")(2, {1, 2}, 1) == 7);
  CHECK(module.function<Large(long, Large)>("fill")(5, {}).values[3] == 5);

  CHECK_FAILS(module.function<bool(char, short, int *)>("mixed"), "is i1(i8,i16,ptr,float)");
  CHECK_FAILS(module.function<bool(char, short, int *, double)>("mixed"), "cannot call");
  CHECK_FAILS(module.function<int(char, short, int *, float)>("mixed"), "cannot call");
  CHECK_FAILS(module.function<double(int, Pair, int)>("sum"), "cannot call");
  CHECK_FAILS(module.function<void(long, Large)>("fill"), "cannot call");
  CHECK_FAILS(module.function<Large(long, Large *)>("fill"), "cannot call");
  CHECK_FAILS(module.function<int(int)>("first"), "is i32(i32,...)");
  CHECK_FAILS(module.function<int()>("variable"), "is a variable");

  void *address = nullptr;
  auto lookUp = [&](const char *signature) {
    hone::detail::check(hone_module_lookup_function(module.get(), "first", signature, &address));
  };
  CHECK_NOTHROW(lookUp("i32(i32, ...)"));
  for (const char *signature : {"", "i32", "i32(", "int(int)", "i32(void)", "i32(...,i32)"})
    CHECK_FAILS(lookUp(signature), "is not a signature");
}
