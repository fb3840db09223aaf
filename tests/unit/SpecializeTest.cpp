// Explicit specialization.
//
// To see that a load has folded, these tests break their promise and change the frozen memory.
#include "Checks.h"
#include "ScratchFolder.h"

#include <array>
#include <optional>
#include <random>
#include <sstream>

using hone::any;
using hone::frozen;

static const char *const dotProduct = R"(
  int dot(const int *weights, const int *values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += weights[i] * values[i];
    return sum;
  })";
using Dot = int(const int *, const int *, int);

TEST_CASE("a fixed argument is a constant, and other values run generic code") {
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    double scale(double x, double factor, _Bool negate) { return negate ? -x * factor : x * factor; })"));
  const auto doubled =
      module.function<double(double, double, bool)>("scale").specialize(any, 2, false);
  CHECK(doubled(3, 2, false) == 6);
  CHECK(module.statistics().compiled_functions == 0);
  CHECK(doubled(3, 5, false) == 15);
  CHECK(doubled(3, 2, true) == -6);
  CHECK(module.statistics().compiled_functions == 1);
}

TEST_CASE("arguments are fixed around structures and through references") {
  struct Pair {
    long x, y;
  };
  struct Large {
    long values[4];
  };
  const hone::Module module = hone::Runtime().loadBuffer("a.cpp", R"(
    struct Pair { long x, y; };
    struct Large { long values[4]; };
    Large mix(int a, Pair p, int b, Large l, const int &c) { return {{a + p.y + b + l.values[3] + c}}; })");
  const auto mix = module.function<Large(int, Pair, int, Large, const int &)>("mix");
  int c = 10000;
  const auto fixed = mix.specialize(1, any, any, any, frozen(&c));
  c = 20000;
  CHECK(fixed(1, {0, 10}, 100, {{0, 0, 0, 1000}}, c).values[0] == 11111);
  CHECK(fixed(2, {0, 10}, 100, {{0, 0, 0, 1000}}, c).values[0] == 21112);
  CHECK(mix.specialize(any, any, any, any, c)(1, {}, 0, {}, c).values[0] == 20001);
  CHECK_FAILS(mix.specialize(any, any, 3, any, any), "between two structures");
}

TEST_CASE("only what is frozen folds") {
  const hone::Module module = hone::Runtime().load(sourceOf(dotProduct));
  std::array weights{1, 2, 3};
  const std::array values{1, 10, 100};
  const auto dot = module.function<Dot>("dot").specialize(frozen(weights.data(), 2), any, 3);
  weights = {7, 8, 9};
  CHECK(dot(weights.data(), values.data(), 3) == 921);
}

TEST_CASE("a module's variable can be frozen") {
  const hone::Module module =
      hone::Runtime().load(sourceOf("int gain = 3; int apply(int x) { return gain * x; }"));
  int &gain = module.variable<int>("gain");
  const auto apply = module.function<int(int)>("apply").specialize(any, frozen(&gain));
  gain = 4;
  CHECK(apply(2) == 6);
}

TEST_CASE("frozen pointers lead to more frozen memory, and to functions") {
  struct Stage {
    int (*apply)(const Stage *, int);
    int amount;
    const Stage *next;
  };
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    struct stage { int (*apply)(const struct stage *, int); int amount; const struct stage *next; };
    int add(const struct stage *self, int x) { return x + self->amount; }
    int multiply(const struct stage *self, int x) { return x * self->amount; }
    int run(const struct stage *stage, int x) {
      for (; stage; stage = stage->next) x = stage->apply(stage, x);
      return x;
    })"));
  using Run = int(const Stage *, int);
  Stage host{[](const Stage *, int x) { return -x; }, 0, nullptr};
  Stage second{module.function<Run>("multiply").get(), 3, &host};
  Stage first{module.function<Run>("add").get(), 1, &second};
  const auto run =
      module.function<Run>("run").specialize(frozen(&first).with(&second).with(&host), any);
  first = second = host = {};
  CHECK(run(&first, 4) == -15);
  CHECK(module.statistics().compiled_functions == 0);
}

TEST_CASE("a recursive walk over frozen objects disappears, virtual calls included") {
  const hone::Module module = hone::Runtime().loadBuffer("tree.cpp", R"(
    struct Node { virtual int get(int x) const = 0; };
    struct Input : Node { int get(int x) const override { return x; } };
    struct Sum : Node {
      const Node *left, *right;
      Sum(const Node *left, const Node *right) : left(left), right(right) {}
      int get(int x) const override { return left->get(x) + right->get(x); }
    };
    struct Tree { Sum root{&inner, &inner}, inner{&input, &input}; Input input; } tree;
    unsigned long size = sizeof tree;
    int evaluate(const Node *node, int x) { return node->get(x); })");
  char *tree = &module.variable<char>("tree");
  const size_t size = module.variable<size_t>("size");
  const auto evaluate =
      module.function<int(const char *, int)>("evaluate").specialize(frozen(tree, size), any);
  std::fill_n(tree, size, 0);
  CHECK(evaluate(tree, 5) == 20);
}

TEST_CASE("a function that calls itself is unfolded") {
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    int combine(const int *heap, int at, int x) {
      return heap[at] ? heap[at] * combine(heap, 2 * at + 1, x) - combine(heap, 2 * at + 2, x) : x;
    })"));
  std::array heap{5, 3, 0, 0, 0};
  const auto combine = module.function<int(const int *, int, int)>("combine").specialize(
      frozen(heap.data(), heap.size()), 0, any);
  heap = {};
  CHECK(combine(heap.data(), 0, 1) == 9);
}

TEST_CASE("an interpreter becomes its program, with that program's own loops") {
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    int interpret(const char *code, int counter) {
      int stack[8], *top = stack;
      for (int at = 0;;) {
        const char operation = code[at++];
        switch (operation) {
        case '+': top[-2] += top[-1]; top--; break;
        case '*': top[-2] *= top[-1]; top--; break;
        case 'n': *top++ = counter; break;
        case 'j': at = --counter > 0 ? code[at] - '0' : at + 1; break;
        case '.': return top[-1];
        default: *top++ = operation - '0';
        }
      }
    })"));
  const auto interpret = module.function<int(const char *, int)>("interpret");
  std::string code = "1n*j12+.";
  const auto factorialPlusTwo = interpret.specialize(frozen(code.data(), code.size()), any);
  CHECK(interpret(code.data(), 5) == 122);
  code.replace(0, code.size(), "0.......");
  CHECK(factorialPlusTwo(code.data(), 5) == 122);
  CHECK(factorialPlusTwo(code.data(), 1) == 3);
}

TEST_CASE("a walk inside another loop unrolls, though it can leave both") {
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    int find(const int *banned, const int *values, int count) {
      for (int i = 0; i < count; i++)
        for (const int *next = banned; *next; next++)
          if (*next == values[i]) return i;
      return -1;
    })"));
  std::array banned{7, 9, 0};
  const std::array values{1, 2, 9};
  const auto find = module.function<Dot>("find").specialize(frozen(banned.data(), 3), any, any);
  banned = {};
  CHECK(find(banned.data(), values.data(), 3) == 2);
}

TEST_CASE("random programs give the same results when their interpreter is specialized") {
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    unsigned run(const unsigned char *code, unsigned x) {
      static void *const handlers[] = {&&add, &&mix, &&swap, &&branch, &&repeat, &&jump, &&stop};
      unsigned y = 1, fuel = 40, operand;
      const unsigned char *next = code;
    #define DISPATCH operand = next[1]; next += 2; goto *handlers[next[-2]]
      DISPATCH;
    add: x += operand; DISPATCH;
    mix: y = y * 31 ^ x; DISPATCH;
    swap: operand = x, x = y, y = operand; DISPATCH;
    branch: if (x & 1 && fuel && fuel--) next = code + 2 * operand; DISPATCH;
    repeat: for (unsigned i = 0; i < (y & 3); i++) x = x * 3 + operand; DISPATCH;
    jump: if (fuel && fuel-- % 8 == 0) next = code + 2 * (y % (operand + 1)); DISPATCH;
    stop: return x ^ y;
    })"));
  const auto run = module.function<unsigned(const uint8_t *, unsigned)>("run");
  for (unsigned length = 1; length <= 24; ++length) {
    CAPTURE(length);
    std::minstd_rand random(length);
    std::vector<uint8_t> code;
    for (unsigned index = 0; index < length; ++index)
      code.insert(code.end(), {uint8_t(random() % 6), uint8_t(random() % length)});
    code.insert(code.end(), {6, 0});
    const auto specialized = run.specialize(frozen(code.data(), code.size()), any);
    for (unsigned input = 0; input < 16; ++input)
      REQUIRE(specialized(code.data(), input) == run(code.data(), input));
  }
}

TEST_CASE("a frozen format string folds, in library calls too") {
  const hone::Module module = hone::Runtime().load(sourceOf(R"(
    #include <string.h>
    int format(char *out, const char *format, int digit) {
      for (const char *next = format; *next; next++)
        *out++ = *next == '%' ? '0' + digit : *next;
      return strlen(format);
    })"));
  char text[] = "a%b%", out[5] = {};
  const auto format = module.function<int(char *, const char *, int)>("format").specialize(
      any, frozen(text, sizeof text), any);
  text[0] = '\0';
  CHECK(format(out, text, 7) == 4);
  CHECK(out == std::string("a7b7"));
}

TEST_CASE("walks that can't be finished stay correct") {
  const hone::Module module = hone::Runtime().load(sourceOf(std::string(dotProduct) + R"(
    int chase(const int *next, int at, int steps) {
      return steps ? at + chase(next, next[at], steps - 1) + chase(next, steps & 1, 0) : 0;
    })"));
  const std::array cycle{1, 2, 0};
  const auto chase = module.function<int(const int *, int, int)>("chase").specialize(
      frozen(cycle.data(), cycle.size()), 0, any);
  CHECK(chase(cycle.data(), 0, 30) == 30);

  const std::vector<int> ones(5000, 1);
  const auto dot =
      module.function<Dot>("dot").specialize(frozen(ones.data(), ones.size()), any, 5000);
  CHECK(dot(ones.data(), ones.data(), 5000) == 5000);
}

TEST_CASE("specialized code shares the module's state, and exceptions pass through it") {
  const hone::Module module = hone::Runtime().loadBuffer("a.cpp", R"(
    thread_local int depth = 1;
    int count(int step) {
      static int total;
      struct Guard { ~Guard() { depth++; } } guard;
      if ((total += step * depth) > 10) throw total;
      return total;
    })");
  const auto count = module.function<int(int)>("count");
  const auto byTwo = count.specialize(2);
  CHECK(count(1) == 1);
  CHECK(byTwo(2) == 5);
  CHECK_THROWS_AS(byTwo(2), int);
}

TEST_CASE("equal requests share code, and the last handle frees it") {
  hone::Runtime runtime;
  const hone::Module module = runtime.load(sourceOf(dotProduct));
  const auto dot = module.function<Dot>("dot");
  const uint64_t before = runtime.codeSize();
  int weight = 2;
  std::optional first = dot.specialize(frozen(&weight), any, 1);
  std::optional second = dot.specialize(frozen(&weight), any, 1);
  CHECK((first->get() == second->get()));
  CHECK(module.statistics().specializations == 1);
  first.reset();
  CHECK((*second)(&weight, &weight, 1) == 4);
  CHECK(runtime.codeSize() > before);

  weight = 3;
  CHECK(dot.specialize(frozen(&weight), any, 1)(&weight, &weight, 1) == 9);
  second.reset();
  CHECK(module.statistics().specializations == 0);
  CHECK(runtime.codeSize() == before);
}

TEST_CASE("a background specialization works at once, and outlives its module's handle") {
  for (const char *threads : {"1", "3"}) {
    hone::Runtime runtime(hone::Options().set("threads", threads));
    int weight = 2;
    const int value = 5;
    const auto dot = runtime.load(sourceOf(dotProduct))
                         .function<Dot>("dot")
                         .specializeInBackground(frozen(&weight), any, 1);
    CHECK(dot(&weight, &value, 1) == 10);
    runtime.wait();
    weight = 0;
    CHECK(dot(&weight, &value, 1) == 10);
  }
}

TEST_CASE("frozen contents stay out of the cache") {
  const ScratchFolder folder;
  const int secret = 0x5ec2e7ab, one = 1;
  {
    const hone::Module module =
        hone::Runtime(hone::Options().set("cache-dir", folder.path())).load(sourceOf(dotProduct));
    const auto dot = module.function<Dot>("dot");
    CHECK(dot(&one, &one, 1) == 1);
    CHECK(dot.specialize(frozen(&secret), any, 1)(&secret, &one, 1) == secret);
  }
  std::ostringstream contents;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(folder.path()))
    if (entry.is_regular_file() && entry.file_size())
      contents << std::ifstream(entry.path()).rdbuf();
  CHECK(contents.str().find("dot.hone.baseline") != std::string::npos);
  CHECK(contents.str().find("\xab\xe7\xc2\x5e") == std::string::npos);
}

TEST_CASE("bad requests are refused") {
  const hone::Module module = hone::Runtime().load(sourceOf(std::string(dotProduct) + R"(
    extern int absent;
    int first(int count, ...) { return count; }
    int broken(void) { return absent; })"));
  auto request = [&](const char *name, const char *signature, unsigned index, size_t size) {
    const hone::detail::Owner<hone_request, hone_request_delete> owner(hone_request_new());
    const long double value = 0;
    hone::detail::check(hone_request_fix_argument(owner.get(), index, &value, size));
    CHECK_FAILS(hone::detail::check(hone_request_fix_argument(owner.get(), index, &value, size)),
                "already fixed");
    CHECK_FAILS(hone::detail::check(hone_request_freeze(owner.get(), &value, SIZE_MAX)),
                "no object");
    hone_specialization *made = nullptr;
    hone::detail::check(hone_module_specialize(module.get(), name, signature, owner.get(), &made));
    hone_specialization_delete(made);
  };
  CHECK_NOTHROW(request("dot", "i32(ptr,ptr,i32)", 2, 4));
  CHECK_FAILS(request("dot", "i32(ptr,ptr,i32)", 2, 8), "the value has 8 bytes");
  CHECK_FAILS(request("dot", "i32(ptr,ptr,i32)", 2, 16), "no argument of 16 bytes");
  CHECK_FAILS(request("dot", "i32(ptr,ptr,i32)", 3, 4), "cannot fix argument 3");
  CHECK_FAILS(request("dot", "i32(ptr)", 0, 8), "cannot call");
  CHECK_FAILS(request("dot", "what", 0, 8), "is not a signature");
  CHECK_FAILS(request("first", "i32(i32,...)", 0, 4), "variadic");
  CHECK_FAILS(request("cross", "i32(ptr)", 0, 8), "no definition");
  CHECK_FAILS(module.function<int()>("broken").specialize(), "undefined symbol 'absent'");
}
