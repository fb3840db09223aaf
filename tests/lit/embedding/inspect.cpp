// A host gets listings, a trace of all its modules, and gdb's attention until it unloads one.
// RUN: %clangxx -g %s %embedding -o %t
// RUN: HONE_TRACE=%t.json %t | FileCheck %s
// RUN: %python -m json.tool %t.json | FileCheck %s --check-prefix=TRACE
// RUN: env ASAN_OPTIONS=detect_leaks=0 %gdb -ex 'set breakpoint pending on' -ex 'break power.cpp:4' \
// RUN:   -ex 'break unloaded' -ex run -ex backtrace -ex continue -ex backtrace -ex continue \
// RUN:   -ex 'maintenance info jit' -ex 'echo end\n' %t 2>&1 | FileCheck %s --check-prefix=GDB

#include <hone/hone.hpp>

#include <csignal>
#include <iostream>

static const char *source = R"(template <int (*Step)(int, int)> struct Repeat { static int times; };
static int multiply(int left, int right) { return left * right; }
template <int (*Step)(int, int)> int Repeat<Step>::times = 1;
extern "C" void done(int result) { asm volatile("" : : "r"(result)); }
int power(int base, int exponent) {
  int result = Repeat<multiply>::times;
  while (exponent--)
    result = multiply(result, base);
  return done(result), result;
})";

void unloaded() {}

template <typename Work> void showFailure(Work work) {
  try {
    work();
  } catch (const hone::Error &error) {
    std::cout << error.what() << '\n';
  }
}

int main() {
  {
    hone::Runtime runtime(hone::Options().set("keep-ir"));
    const hone::Module module = runtime.loadBuffer("power.cpp", source, {"-g"});
    const auto power = module.function<int(int, int)>("power");
    const auto cube = power.specialize(hone::any, 3);
    std::cout << power(2, 5) << ' ' << cube(2, 3) << '\n';
    std::cout << module.ir("power") << module.disassembly("power");
    // CHECK: 32 8
    // CHECK: ; ---- power(int, int), baseline ----
    // CHECK: define {{.*}}(i32 noundef %base, i32 noundef %exponent)
    // CHECK: ; ---- power(int, int), specialized on request ----
    // CHECK: icmp eq i32 %{{.*}}, 3
    // CHECK: power(int, int) [baseline]:
    // CHECK: power(int, int) [specialized]:
    // CHECK: imull
    showFailure([&] { module.disassembly("powr"); });
    // CHECK: no function is called 'powr'; did you mean 'power'?

    runtime.loadBuffer("other.c", "int other(void) { return 1; }").function<int()>("other")();
  }
  unloaded();

  hone::Runtime runtime(hone::Options().set("trace", "/dev/null"));
  hone::Module module = runtime.loadBuffer("power.cpp", source);
  module.compile();
  showFailure([&] { module.ir("power"); });
  // CHECK: cannot show 'power(int, int)': its IR is kept only with the option keep-ir
  showFailure([] { hone::Options().set("keepir"); });
  // CHECK: unknown option 'keepir'; did you mean 'keep-ir'?

  // Nothing has asked for a signal handler.
  struct sigaction action;
  sigaction(SIGILL, nullptr, &action);
  std::cout << "default " << (action.sa_handler == SIG_DFL) << '\n';
  // CHECK: default 1

  showFailure([&] {
    runtime.loadProgram(hone::Inputs().addBuffer("own.c", "void free(void *p) {} int main() {}"));
  });
  // CHECK: cannot let the program replace 'free'
}

// TRACE: "name": "specializations on request"
// TRACE: "name": "power(int, int) [specialized]"
// TRACE: "name": "other [baseline]"

// GDB:      #0 done (result=32) at {{.*}}power.cpp:4
// GDB-NEXT: #1 {{.*}} in power ({{.*}}) at {{.*}}power.cpp:9
// GDB:      in main () at {{.*}}inspect.cpp:
// GDB:      #0 done (result=8) at {{.*}}power.cpp:4
// GDB-NEXT: #1 {{.*}}power ({{.*}}) at {{.*}}power.cpp:9
// GDB:      Breakpoint 2, unloaded ()
// GDB-NEXT: void unloaded() {}
// GDB-NEXT: end
