#include "jit/native/Image.h"

#include "jit/tiering/SampleRing.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Compression.h"

#include <cerrno>

using namespace llvm;

namespace hone::jit {
namespace {

using native::Gate;

void setGate(Gate &gate, Gate value) { __atomic_store(&gate, &value, __ATOMIC_RELEASE); }

} // namespace

Image::Image(const native::Binary &binary)
    : path(*binary.path() ? binary.path() : program_invocation_name),
      hasOwnUnwinder(binary.hasOwnUnwinder()) {
  DenseMap<const native::Unit *, uint32_t> numbers;
  binary.forEachDefinition([&](const native::Definition &note) {
    const native::Unit &unit = *note.unit.get();
    const auto [entry, isNew] = numbers.try_emplace(&unit, units.size());
    if (isNew)
      units.push_back({ArrayRef(unit.bitcode.get(), unit.storedSize).vec(), unit.bitcodeSize});
    const uint32_t number = entry->second;

    char *address = note.address.get();
    definitions.push_back({number, note.global, address, address + note.countedBody,
                           note.isIsolated != 0, sites.size(), note.siteCount});
    for (uint32_t index = note.firstSite; const native::Site &site : note.sites()) {
      sites.push_back(
          {site, unit.gates.get() + index, unit.counts.get() + index, unit.slots.get() + index});
      ++index;
    }
    for (const native::Reference &reference : note.references()) {
      using Kind = native::Reference::Kind;
      void *target = reference.target.get();
      references.push_back(
          {number, reference.global,
           reference.kind == Kind::Indirect ? *static_cast<void **>(target) : target,
           reference.kind == Kind::Call});
    }
  });
}

Expected<std::vector<std::unique_ptr<MemoryBuffer>>> Image::unpackUnits() const {
  std::vector<std::unique_ptr<MemoryBuffer>> buffers;
  for (auto [stored, size] : units) {
    auto buffer = WritableMemoryBuffer::getNewUninitMemBuffer(size, path);
    if (Error error = compression::zstd::decompress(
            stored, reinterpret_cast<uint8_t *>(buffer->getBufferStart()), size))
      return createStringError("damaged bitcode: " + toString(std::move(error)));
    buffers.push_back(std::move(buffer));
  }
  return buffers;
}

void Image::read(const void *address, MutableArrayRef<uint8_t> bytes) {
  const std::lock_guard lock(mutex);
  if (!isClosed)
    std::memcpy(bytes.data(), address, bytes.size());
}

void Image::setCounting(bool isCounting) {
  const std::lock_guard lock(mutex);
  if (isClosed)
    return;
  for (const Site &site : sites) {
    if (isCounting)
      storeRelaxed(*site.count, 0);
    native::setCounting(*site.gate, isCounting);
  }
}

std::vector<uint32_t> Image::counts() {
  std::vector<uint32_t> counts(sites.size());
  const std::lock_guard lock(mutex);
  if (!isClosed)
    for (auto [count, site] : zip(counts, sites))
      count = loadRelaxed(*site.count);
  return counts;
}

void Image::redirect(const Site &site, void *code) {
  const std::lock_guard lock(mutex);
  if (isClosed)
    return;
  storeRelaxed(*site.slot, code);
  setGate(*site.gate, Gate::Redirect);
}

void Image::close() {
  const std::lock_guard lock(mutex);
  if (!std::exchange(isClosed, true))
    for (const Site &site : sites)
      setGate(*site.gate, Gate::Closed);
}

} // namespace hone::jit
