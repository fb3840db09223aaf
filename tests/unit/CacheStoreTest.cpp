#include "jit/cache/CacheStore.h"
#include "ScratchFolder.h"

#define DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS
#include <doctest/doctest.h>

#include <atomic>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>

using namespace hone::jit;
namespace fs = std::filesystem;

namespace {

CacheKey keyOf(llvm::StringRef name) { return CacheKeyBuilder().add(name).finish(); }

struct Fixture {
  std::string get(llvm::StringRef name) const {
    auto bytes = store.get(keyOf(name));
    return bytes ? bytes->getBuffer().str() : "miss";
  }

  fs::path fileOf(llvm::StringRef name) const {
    return entries / ("llvmcache-hone-" + keyOf(name).toHex());
  }

  static constexpr uint64_t capacity = 1 << 20;
  ScratchFolder scratch;
  CacheStore store{scratch.path() + "/nested/cache", capacity};
  fs::path entries = store.folder() + "/hone-entries";
};

} // namespace

TEST_CASE("keys depend on the build, the bytes, their order and their boundaries") {
  auto pair = [](const char *first, const char *second) {
    return CacheKeyBuilder().add(first).add(second).finish();
  };
  CHECK(!buildId().empty());
  CHECK(pair("ab", "c") == pair("ab", "c"));
  CHECK(pair("ab", "c") != pair("a", "bc"));
  CHECK(pair("ab", "c") != pair("c", "ab"));
  CHECK(pair("ab", "") != keyOf("ab"));
}

TEST_CASE_FIXTURE(Fixture, "an entry is what was last put") {
  CHECK(get("a") == "miss");
  store.put(keyOf("a"), "first");
  store.put(keyOf("a"), "second");
  store.put(keyOf("empty"), "");
  CHECK(get("a") == "second");
  CHECK(get("empty").empty());
  CHECK(store.usage().entries == 2);
}

TEST_CASE_FIXTURE(Fixture, "any flipped bit or truncation is a miss") {
  store.put(keyOf("a"), "contents");
  const uintmax_t size = fs::file_size(fileOf("a"));
  for (uintmax_t offset = 0; offset < size; ++offset) {
    store.put(keyOf("a"), "contents");
    std::fstream file(fileOf("a"));
    const int byte = file.seekg(offset).peek();
    file.seekp(offset).put(char(byte ^ 1)).flush();
    CHECK(get("a") == "miss");

    store.put(keyOf("a"), "contents");
    fs::resize_file(fileOf("a"), offset);
    CHECK(get("a") == "miss");
  }
}

TEST_CASE_FIXTURE(Fixture, "something else under an entry's name is a miss") {
  store.put(keyOf("a"), "contents");
  fs::copy_file(fileOf("a"), fileOf("copy"));
  fs::create_directory(fileOf("folder"));
  REQUIRE(mkfifo(fileOf("pipe").c_str(), 0600) == 0);
  store.put(keyOf("folder"), "contents");
  for (const char *name : {"copy", "folder", "pipe"})
    CHECK(get(name) == "miss");
}

TEST_CASE_FIXTURE(Fixture, "nothing that others can write to is used") {
  store.put(keyOf("a"), "contents");
  for (const fs::path &path : {fs::path(store.folder()), entries, fileOf("a")})
    for (fs::perms bit : {fs::perms::group_write, fs::perms::others_write}) {
      fs::permissions(path, bit, fs::perm_options::add);
      CHECK(get("a") == "miss");
      if (fs::is_directory(path)) {
        store.put(keyOf("b"), "contents");
        CHECK(!fs::exists(fileOf("b")));
        CHECK(llvm::errorToBool(store.check()));
      }
      fs::permissions(path, bit, fs::perm_options::remove);
      CHECK(get("a") == "contents");
    }
}

TEST_CASE("modes don't depend on the umask") {
  for (mode_t mask : {0, 0777}) {
    const Fixture fixture;
    const mode_t earlier = umask(mask);
    fixture.store.put(keyOf("a"), "contents");
    umask(earlier);
    CHECK(fs::status(fixture.store.folder()).permissions() == fs::perms(0700));
    CHECK(fs::status(fixture.entries).permissions() == fs::perms(0700));
    CHECK(fs::status(fixture.fileOf("a")).permissions() == fs::perms(0600));
  }
}

TEST_CASE_FIXTURE(Fixture, "a relative folder stays put when the program moves") {
  const fs::path earlier = fs::current_path();
  fs::current_path(scratch.path());
  const CacheStore relative("nested/cache");
  fs::current_path(earlier);
  relative.put(keyOf("a"), "contents");
  CHECK(get("a") == "contents");
}

TEST_CASE_FIXTURE(Fixture, "a limit on file size raises no signal") {
  rlimit earlier;
  REQUIRE(getrlimit(RLIMIT_FSIZE, &earlier) == 0);
  const rlimit small = {100, earlier.rlim_max};
  REQUIRE(setrlimit(RLIMIT_FSIZE, &small) == 0);
  store.put(keyOf("large"), std::string(100, 'x'));
  store.put(keyOf("small"), "contents");
  setrlimit(RLIMIT_FSIZE, &earlier);
  CHECK(get("large") == "miss");
  CHECK(get("small") == "contents");
}

TEST_CASE_FIXTURE(Fixture, "readers never see a mixture of two writes") {
  const std::string versions[] = {std::string(9000, 'x'), std::string(5000, 'y')};
  store.put(keyOf("a"), versions[0]);
  std::atomic<int> wrong = 0;
  auto race = [&](const std::string &version) {
    for (int round = 0; round < 200; ++round) {
      store.put(keyOf("a"), version);
      wrong += !llvm::is_contained(versions, get("a"));
    }
  };
  std::thread other(race, versions[0]);
  race(versions[1]);
  other.join();
  CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(Fixture, "the size is bounded, and the least recently used go first") {
  const std::string bytes(capacity / 16, 'x');
  const std::string foreign = store.folder() + "/llvmcache-foreign";
  store.put(keyOf("used"), bytes);
  std::ofstream(foreign) << bytes;
  for (int index = 0; index < 40; ++index) {
    const std::string name = std::to_string(index);
    store.put(keyOf(name), bytes);
    // The clock is too coarse to order these by itself.
    const timespec longAgo[] = {{index + 1, 0}, {index + 1, 0}};
    REQUIRE(utimensat(AT_FDCWD, fileOf(name).c_str(), longAgo, 0) == 0);
    if (index == 0) {
      REQUIRE(utimensat(AT_FDCWD, fileOf("used").c_str(), longAgo, 0) == 0);
      CHECK(get("used") == bytes);
    }
    CHECK(store.usage().bytes <= capacity);
  }
  CHECK(get("used") == bytes);
  CHECK(get("39") == bytes);
  CHECK(get("0") == "miss");
  CHECK(fs::exists(foreign));

  store.put(keyOf("too large"), std::string(capacity, 'x'));
  CHECK(get("too large") == "miss");
  CHECK(get("used") == bytes);
}

TEST_CASE_FIXTURE(Fixture, "clearing removes only entries") {
  CHECK(!llvm::errorToBool(store.clear()));
  store.put(keyOf("a"), "contents");
  std::ofstream(entries / "notes.txt") << "mine";
  CHECK(!llvm::errorToBool(store.clear()));
  CHECK(get("a") == "miss");
  CHECK(fs::exists(entries / "notes.txt"));
}
