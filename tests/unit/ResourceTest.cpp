// Threads, memory and the events that go with them.
#include "Checks.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <thread>

static const char *const spin = R"(
  unsigned spin(unsigned count) {
    unsigned state = 1;
    while (count--) state = state * 5 + 1;
    return state;
  })";

namespace {

/// Collects the kinds of the events for `spin`.
struct Events {
  hone::Options options() {
    hone::Options options;
    options.set("no-cache")
        .onEvent(
            [](void *data, const hone::Event *event) {
              auto &self = *static_cast<Events *>(data);
              const std::scoped_lock lock(self.mutex);
              if (event->function == std::string("spin"))
                self.kinds.insert(event->kind);
              self.causes += event->cause;
            },
            this);
    return options;
  }

  std::mutex mutex;
  std::set<hone_event_kind> kinds;
  std::string causes;
};

} // namespace

static void makeHot(const hone::Module &module) {
  const auto function = module.function<unsigned(unsigned)>("spin");
  for (unsigned count = 0; count < 5000; ++count)
    function(count);
}

static std::set<std::filesystem::path> listThreads() {
  return {std::filesystem::directory_iterator("/proc/self/task"), {}};
}

TEST_CASE("events tell of each compile") {
  Events events;
  hone::Runtime runtime(events.options());
  hone::Module module = runtime.load(sourceOf(spin));
  module.compile("spin");
  CHECK(events.kinds == std::set{HONE_EVENT_COMPILED});
  makeHot(module);
  runtime.wait();
  CHECK(events.kinds.contains(HONE_EVENT_OPTIMIZED));
  module.function<unsigned(unsigned)>("spin").specialize(3);
  CHECK(events.kinds.contains(HONE_EVENT_SPECIALIZED));
}

TEST_CASE("compiling ahead finds what a first call would") {
  hone::Module module = hone::Runtime().load(sourceOf(R"(
    extern int absent;
    int variable;
    int good(void) { return 1; }
    int bad(void) { return absent; })"));
  module.compile("good");
  CHECK(module.statistics().compiled_functions == 1);
  CHECK_FAILS(module.compile("bad"), "undefined symbol 'absent'");
  CHECK_FAILS(module.compile("variable"), "not a function");
  CHECK_FAILS(module.compile("nothing"), "no definition");
  CHECK_FAILS(module.compile(), "undefined symbol 'absent'");
}

TEST_CASE("one thread is enough to optimize") {
  const auto before = listThreads();
  const hone::Module module =
      hone::Runtime(hone::Options().set("threads", "1").set("no-cache")).load(sourceOf(spin));
  makeHot(module);
  CHECK(module.statistics().optimized_functions == 1);
  CHECK(std::ranges::count_if(listThreads(), [&](const auto &thread) {
          std::string name;
          std::ifstream(thread / "comm") >> name;
          return name == "hone" && !before.contains(thread);
        }) == 1);
}

TEST_CASE("past the code limit, only first calls are compiled") {
  hone::Runtime unlimited;
  const hone::Module measured = unlimited.load(sourceOf(spin));

  Events events;
  hone::Runtime runtime(events.options().set("code-limit", std::to_string(unlimited.codeSize())));
  {
    const hone::Module module = runtime.load(sourceOf(spin));
    makeHot(module);
    runtime.wait();
    CHECK(events.kinds == std::set{HONE_EVENT_COMPILED, HONE_EVENT_FAILED});
    CHECK(events.causes.c_str() == doctest::Contains("code limit"));
    CHECK(module.function<unsigned(unsigned)>("spin")(2) == 31);
    CHECK_FAILS(module.function<unsigned(unsigned)>("spin").specialize(2), "code limit");
    CHECK_FAILS(runtime.load(sourceOf(spin)), "code limit");
  }
  CHECK(runtime.codeSize() == 0);
  CHECK_NOTHROW(runtime.load(sourceOf(spin)));
}

TEST_CASE("unloading with compiles in flight returns all code") {
  hone::Runtime runtime(hone::Options().set("no-cache"));
  for (int cycle = 0; cycle < 20; ++cycle) {
    const hone::Module module = runtime.load(sourceOf(spin));
    const auto pending = module.function<unsigned(unsigned)>("spin").specializeInBackground(cycle);
    makeHot(module);
  }
  CHECK(runtime.codeSize() == 0);
}

TEST_CASE("no page is writable and executable") {
  hone::Runtime runtime;
  hone::Module module = runtime.load(sourceOf(spin));
  const auto fixed = module.function<unsigned(unsigned)>("spin").specialize(2);
  module.reload(sourceOf(spin));
  makeHot(module);
  runtime.wait();
  std::ifstream maps("/proc/self/maps");
  std::set<std::string> permissions;
  for (std::string range, mode, rest; maps >> range >> mode && std::getline(maps, rest);)
    permissions.insert(mode.substr(0, 3));
  CHECK(permissions.contains("r-x"));
  CHECK(!permissions.contains("rwx"));
}

TEST_CASE("runtimes are independent, and may be static") {
  static hone::Runtime lasting;
  static const hone::Module module = lasting.load(sourceOf(spin));
  {
    hone::Runtime brief;
    const hone::Module other = brief.load(sourceOf("int spin(int x) { return x; }"));
    CHECK(other.function<int(int)>("spin")(2) == 2);
  }
  static const auto fixed = module.function<unsigned(unsigned)>("spin").specializeInBackground(2);
  makeHot(module);
  CHECK(fixed(2) == 31);
}
