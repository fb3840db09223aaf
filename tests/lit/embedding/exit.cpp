// A static runtime, and a module that is never unloaded, in a host at a fixed address. At exit each
// version's destructors run once, with that version's code.
// RUN: %clangxx %s %embedding -fno-pic -no-pie -o %t
// RUN: %t | FileCheck %s --match-full-lines --implicit-check-not=end

#include <hone/hone.hpp>

#include <cstdio>

static hone::Inputs versionOf(const std::string &name, int number) {
  hone::Inputs inputs;
  inputs.addBuffer("a.c", R"(
    void say(const char *, int);
    int get(int x) { return x + NUMBER; }
    __attribute__((destructor)) static void end(void) { say("end " NAME, get(0)); })");
  inputs.addArguments({"-DNAME=\"" + name + "\"", "-DNUMBER=" + std::to_string(number)});
  inputs.define("say", +[](const char *text, int value) { std::printf("%s %d\n", text, value); });
  return inputs;
}

static hone::Runtime runtime;
static const hone::Module early = runtime.load(versionOf("static", 1));
hone::Module *kept;
hone::Specialization<int(int)> *pending;

int main() {
  kept = new hone::Module(runtime.load(versionOf("kept", 2)));
  const auto get = kept->function<int(int)>("get");
  kept->reload(versionOf("kept", 3));
  pending = new auto(get.specializeInBackground(10));
  std::printf("%d\n", (*pending)(10));
}

// CHECK:      13
// CHECK-NEXT: end kept 3
// CHECK-NEXT: end kept 2
// CHECK-NEXT: end static 1
