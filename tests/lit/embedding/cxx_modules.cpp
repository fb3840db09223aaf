// C++ modules: names with tags and versions, thread-local objects, and constructors that throw.
// UNSUPPORTED: sanitizer
// RUN: %clangxx %s %embedding -o %t
// RUN: %t | FileCheck %s

#include <hone/hone.hpp>

#include <cstdio>
#include <future>
#include <optional>
#include <thread>

static void findNames(hone::Runtime &runtime) {
  const hone::Module module = runtime.loadBuffer("names.cpp", R"(
      struct [[gnu::abi_tag("tag")]] Tagged {};
      Tagged *greet(int) { return nullptr; }
      [[gnu::target_clones("avx2", "default")]] int twice(int x) { return 2 * x; }
      template <class T> struct Box { static int size() { return sizeof(T); } };
      int use() { return Box<int>::size(); })");
  const auto twice = module.function<int(int)>("twice");
  std::printf("%d %d\n", module.function<void *(int)>("greet")(1) == nullptr, twice(2));
  // CHECK: 1 4
  std::puts(module.disassembly("Box::size").c_str());
  // CHECK: Box<int>::size()
  const auto specialized = twice.specialize(3);
  std::puts(module.report().c_str());
  // CHECK: specialized on request
}

static void unloadThreadLocals(hone::Runtime &runtime) {
  std::optional module = runtime.loadBuffer("local.cpp", R"(
      extern "C" int printf(const char *, ...);
      struct Noisy { int number; ~Noisy() { printf("destroyed %d\n", number); } };
      thread_local Noisy noisy;
      void touch(int number) { noisy.number = number; })");
  const auto touch = module->function<void(int)>("touch").get();
  touch(1);
  std::thread(touch, 2).join();
  // CHECK: destroyed 2
  std::promise<void> touched, unloaded;
  std::thread outliving([&] {
    touch(3);
    touched.set_value();
    unloaded.get_future().wait();
  });
  touched.get_future().wait();
  module.reset();
  // CHECK-NEXT: destroyed 1
  unloaded.set_value();
  outliving.join();
}

static void reloadAfterThrow(hone::Runtime &runtime) {
  auto source = [](const char *text) {
    hone::Inputs inputs;
    inputs.addBuffer("version.cpp", text);
    return inputs;
  };
  hone::Module module = runtime.load(source("int get() { return 1; }"));
  const auto get = module.function<int()>("get");
  try {
    module.reload(source("int get() { throw 7; } int early = get();"));
  } catch (int thrown) {
    std::printf("caught %d, still %d\n", thrown, get());
  }
  // CHECK-NEXT: caught 7, still 1
  module.reload(source("int get() { return 2; }"));
  std::printf("now %d\n", get());
  // CHECK-NEXT: now 2
}

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  hone::Runtime runtime;
  findNames(runtime);
  unloadThreadLocals(runtime);
  reloadAfterThrow(runtime);
}
