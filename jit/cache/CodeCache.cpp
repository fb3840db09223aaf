#include "jit/cache/CodeCache.h"

#include "jit/cache/CacheStore.h"

using namespace llvm;

namespace hone::jit {
namespace {

// The key includes hone's build, so the format needs no version and can hold raw structures.

template <typename Codec> void fields(Codec &codec, passes::ProfileLayout &layout) {
  codec(layout.sites, layout.counterCount, layout.probeCount, layout.size);
}
template <typename Codec> void fields(Codec &codec, std::pair<std::string, std::string> &pair) {
  codec(pair.first, pair.second);
}
template <typename Codec> void fields(Codec &codec, SourcePlace &place) {
  codec(place.file, place.line);
}
template <typename Codec> void fields(Codec &codec, VersionRecord &version) {
  passes::SpecializationLog &log = version.code.log;
  codec(version.site, version.name, version.code.object, version.code.place, version.code.inlined,
        log.variants, log.remarks, log.guardsEntry, log.usesValues);
}
template <typename Codec> void fields(Codec &codec, FunctionRecord &function) {
  codec(function.baseline.object, function.baseline.place, function.baseline.layout,
        function.counters, function.workPerCall, function.versions, function.eagerSites);
}

/// Walks a value in the same order for writing and for reading. `Derived` moves the bytes.
template <typename Derived> class Codec {
public:
  template <typename... Values> void operator()(Values &...values) { (visit(values), ...); }

private:
  Codec() = default;
  friend Derived;

  template <typename Value> void visit(Value &value) {
    auto &self = static_cast<Derived &>(*this);
    if constexpr (std::is_trivially_copyable_v<Value>) {
      self.transfer(&value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      uint64_t size = value.size();
      visit(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>)
        self.transfer(value.data(), size * sizeof(typename Value::value_type));
      else
        for (auto &element : value)
          visit(element);
    } else {
      fields(self, value);
    }
  }
};

struct Writer : Codec<Writer> {
  void transfer(const void *data, size_t size) {
    bytes.append(static_cast<const char *>(data), size);
  }

  void writeText(StringRef text) {
    uint64_t size = text.size();
    (*this)(size);
    bytes += text;
  }

  std::string bytes;
};

/// The store has checked the entry against its checksum.
struct Reader : Codec<Reader> {
  explicit Reader(StringRef bytes) : rest(bytes) {}

  StringRef take(size_t size) { return std::exchange(rest, rest.substr(size)).take_front(size); }
  void transfer(void *data, size_t size) { copy(take(size), static_cast<char *>(data)); }

  StringRef readText() {
    uint64_t size = 0;
    (*this)(size);
    return take(size);
  }

  StringRef rest;
};

} // namespace

CodeCache::CodeCache(const CacheStore &store, const CacheKey &key)
    : store(store), key(key), entry(store.get(key)) {
  for (Reader reader(entry ? entry->getBuffer() : ""); !reader.rest.empty();) {
    const StringRef name = reader.readText();
    encoded[name] = reader.readText();
  }
}

std::optional<FunctionRecord> CodeCache::find(StringRef function) const {
  const StringRef bytes = encoded.lookup(function);
  if (bytes.empty())
    return std::nullopt;
  FunctionRecord record;
  Reader reader(bytes);
  reader(record);
  return record;
}

void CodeCache::save(StringMap<FunctionRecord> functions) const {
  Writer writer;
  for (auto &[name, record] : functions) {
    Writer single;
    single(record);
    writer.writeText(name);
    writer.writeText(single.bytes);
  }
  for (const auto &[name, bytes] : encoded)
    if (!functions.contains(name)) {
      writer.writeText(name);
      writer.writeText(bytes);
    }
  store.put(key, writer.bytes);
}

} // namespace hone::jit
