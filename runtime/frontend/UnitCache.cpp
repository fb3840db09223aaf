#include "runtime/frontend/UnitCache.h"

#include "llvm/ExecutionEngine/Orc/Shared/SimplePackedSerialization.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"

#include <cstdlib>
#include <cstring>

using namespace llvm;
using namespace llvm::orc::shared;

namespace hone::runtime {
namespace {

/// A path and the bytes of its `Observation`.
using PackedObservation = std::pair<StringRef, StringRef>;
using PackedDiagnostic = std::tuple<uint32_t, StringRef, uint32_t, uint32_t, StringRef, StringRef>;

/// The observations, the diagnostics and the bitcode.
using EntryFormat =
    SPSArgList<SPSSequence<SPSTuple<SPSString, SPSString>>,
               SPSSequence<SPSTuple<uint32_t, SPSString, uint32_t, uint32_t, SPSString, SPSString>>,
               SPSString>;

/// The bitcode in an entry, under the name of its source.
class CachedBitcode : public MemoryBuffer {
public:
  CachedBitcode(std::unique_ptr<MemoryBuffer> entry, StringRef bitcode, StringRef name)
      : entry(std::move(entry)), name(name) {
    init(bitcode.begin(), bitcode.end(), /*RequiresNullTerminator=*/false);
  }

  StringRef getBufferIdentifier() const override { return name; }
  BufferKind getBufferKind() const override { return entry->getBufferKind(); }

private:
  std::unique_ptr<MemoryBuffer> entry;
  std::string name;
};

void addHostCpu(jit::CacheKeyBuilder &key) {
  std::vector<std::string> features;
  for (const auto &[feature, present] : sys::getHostCPUFeatures())
    if (present)
      features.push_back(feature.str());
  sort(features);
  key.add(sys::getHostCPUName()).add(join(features, ","));
}

jit::CacheKey computeKey(const SourceFile &source, ArrayRef<std::string> flags) {
  SmallString<256> workingFolder;
  std::ignore = sys::fs::current_path(workingFolder);
  jit::CacheKeyBuilder key;
  key.add("unit").add(std::to_string(int(source.language))).add(workingFolder).add(source.name());
  key.add(source.contents->getBuffer());
  // Those that Clang's driver reads, as it reads them.
  for (const char *variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH",
                               "CLANG_NO_DEFAULT_CONFIG"})
    key.add(std::getenv(variable));
  for (StringRef flag : flags) {
    key.add(flag);
    if (flag.ends_with("=native"))
      addHostCpu(key);
  }
  return key.finish();
}

bool stillHolds(const PackedObservation &packed) {
  Observation observation;
  if (packed.second.size() != sizeof observation)
    return false;
  std::memcpy(&observation, packed.second.data(), sizeof observation);
  return observation.stillHolds(packed.first);
}

} // namespace

UnitCache::UnitCache(const jit::CacheStore &store, const SourceFile &source,
                     ArrayRef<std::string> flags)
    : store(store), name(source.name()), key(computeKey(source, flags)),
      observed(makeIntrusiveRefCnt<ObservedFileSystem>()) {}

Unit UnitCache::find() const {
  std::unique_ptr<MemoryBuffer> entry = store.get(key);
  if (!entry)
    return {};
  std::vector<PackedObservation> observations;
  std::vector<PackedDiagnostic> diagnostics;
  StringRef bitcode;
  SPSInputBuffer input(entry->getBufferStart(), entry->getBufferSize());
  if (!EntryFormat::deserialize(input, observations, diagnostics, bitcode) ||
      !all_of(observations, stillHolds))
    return {};

  Unit unit;
  unit.cached = true;
  unit.bitcode = std::make_unique<CachedBitcode>(std::move(entry), bitcode, name);
  for (const auto &[severity, file, line, column, message, text] : diagnostics)
    unit.diagnostics.push_back(
        {hone_severity(severity), file.str(), line, column, message.str(), text.str()});
  return unit;
}

void UnitCache::save(const Unit &unit) const {
  if (!observed->isRepeatable())
    return;
  std::vector<PackedObservation> observations;
  for (const auto &[path, observation] : observed->observations())
    observations.emplace_back(
        path, StringRef(reinterpret_cast<const char *>(&observation), sizeof observation));
  std::vector<PackedDiagnostic> diagnostics;
  diagnostics.reserve(unit.diagnostics.size());
  for (const auto &[severity, file, line, column, message, text] : unit.diagnostics)
    diagnostics.emplace_back(severity, file, line, column, message, text);

  const StringRef bitcode = unit.bitcode->getBuffer();
  std::string entry(EntryFormat::size(observations, diagnostics, bitcode), '\0');
  SPSOutputBuffer output(entry.data(), entry.size());
  if (EntryFormat::serialize(output, observations, diagnostics, bitcode))
    store.put(key, entry);
}

} // namespace hone::runtime
