#include "jit/link/Arena.h"

#include "jit/inspect/DebugObject.h"
#include "jit/inspect/Perf.h"

#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/Support/Process.h"

#include <sys/mman.h>

using namespace llvm;

namespace hone::jit {
namespace {

using Actions = std::vector<orc::shared::WrapperFunctionCall>;

Error systemError(const Twine &what) {
  const std::error_code code = errnoAsErrorCode();
  return createStringError(code, "cannot " + what + ": " + code.message());
}

char *mapAnonymous(size_t size, int protection, int flags, uintptr_t address = 0) {
  void *memory = mmap(reinterpret_cast<void *>(address), size, protection,
                      MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<char *>(memory);
}

/// A call takes three cycles more on Zen 3 if its target is in another 64 GiB region. This looks
/// below the caller, since an executable's heap grows above it.
char *reserveNear(const void *caller, size_t size) {
  constexpr uint64_t regionSize = uint64_t(1) << 36, attempts = 8;
  static std::atomic<uint64_t> attemptCount = 0;
  const auto address = reinterpret_cast<uintptr_t>(caller);
  const uint64_t room = address % regionSize;
  for (uint64_t attempt = 0; attempt < attempts && room > 2 * size; ++attempt) {
    const uint64_t gap = size + hash_value(++attemptCount) % (room - size);
    if (char *base = mapAnonymous(size, PROT_NONE, MAP_NORESERVE | MAP_FIXED_NOREPLACE,
                                  alignDown(address - gap, sys::Process::getPageSizeEstimate())))
      return base;
  }
  return mapAnonymous(size, PROT_NONE, MAP_NORESERVE);
}

char *alignUp(char *address, Align alignment) {
  return reinterpret_cast<char *>(alignAddr(address, alignment));
}

} // namespace

/// Read-only data sits among the code, so that an object costs one `write`.
class Arena::Allocation final : public InFlightAlloc {
public:
  Allocation(Arena &arena, jitlink::LinkGraph &graph) : arena(arena), graph(graph) {}

  Error place() {
    jitlink::BasicLayout layout(graph);
    SmallVector<jitlink::BasicLayout::Segment *, 2> readOnly;
    // `write` replaces whole pages, and would undo a breakpoint that is set or cleared meanwhile.
    const bool ownsPages = hasDebugInfo(graph);
    if (ownsPages)
      arena.skipToNextPage();
    for (auto &[group, segment] : layout.segments()) {
      const bool writable = (group.getMemProt() & orc::MemProt::Write) != orc::MemProt::None;
      if (writable && (group.getMemProt() & orc::MemProt::Exec) != orc::MemProt::None)
        return createStringError(graph.getName() +
                                 " has a section that is writable and executable");
      const uint64_t size = segment.ContentSize + segment.ZeroFillSize;
      Expected<char *> address = writable ? arena.allocateData(size, segment.Alignment)
                                          : arena.allocateCode(size, segment.Alignment);
      if (!address)
        return address.takeError();
      segment.Addr = orc::ExecutorAddr::fromPtr(*address);
      segment.WorkingMem = *address;
      if (!writable)
        readOnly.push_back(&segment);
    }
    if (!readOnly.empty()) {
      start = readOnly.front()->WorkingMem;
      staged.resize(arena.code.next - start);
      for (jitlink::BasicLayout::Segment *segment : readOnly)
        segment->WorkingMem = staged.data() + (segment->WorkingMem - start);
    }
    if (ownsPages)
      arena.skipToNextPage();
    return layout.apply();
  }

  void finalize(OnFinalizedFunction onFinalized) override {
    if (Error error = arena.write(start, staged))
      return onFinalized(std::move(error));
    Expected<Actions> undo = orc::shared::runFinalizeActions(graph.allocActions());
    if (!undo)
      return onFinalized(undo.takeError());
    onFinalized(FinalizedAlloc(orc::ExecutorAddr::fromPtr(new Actions(std::move(*undo)))));
  }

  void abandon(OnAbandonedFunction onAbandoned) override { onAbandoned(Error::success()); }

private:
  Arena &arena;
  jitlink::LinkGraph &graph;
  char *start = nullptr;
  std::vector<char> staged;
};

Expected<std::unique_ptr<Arena>> Arena::create(CodeBudget &budget, Capacity capacity,
                                               const void *caller) {
  char *base = reserveNear(caller, capacity.code + capacity.data);
  if (!base)
    return systemError("reserve address space");
  std::unique_ptr<Arena> arena(new Arena(budget, base, capacity));
  if (mprotect(arena->data.next, capacity.data, PROT_READ | PROT_WRITE))
    return systemError("reserve memory for data");
  // perf learns of code when its pages are made executable, but not when they are moved.
  if (isPerfOn() && mprotect(base, capacity.code, PROT_READ | PROT_EXEC))
    return systemError("reserve memory for code");
  return arena;
}

Arena::Arena(CodeBudget &budget, char *base, Capacity capacity)
    : budget(budget), code{base, base, base + capacity.code},
      data{code.end, code.end, code.end + capacity.data}, committed(base) {}

Arena::~Arena() {
  munmap(code.start, data.end - code.start);
  munmap(spare.next, spare.end - spare.next);
  budget.giveBack(charged);
}

Expected<char *> Arena::take(Range &range, uint64_t size, Align alignment, StringRef what) {
  char *address = alignUp(range.next, alignment);
  if (address >= range.end || size >= uint64_t(range.end - address))
    return createStringError("the program has more than " + Twine((range.end - range.start) >> 20) +
                             " MiB of " + what);
  // The gap keeps the end of one object from being the start of the next.
  range.next = address + size + 1;
  return address;
}

Expected<char *> Arena::allocateCode(uint64_t size, Align alignment) {
  if (!budget.take(size))
    return createStringError("the code limit of " + Twine(budget.limit) +
                             " bytes has been reached");
  charged += size;
  return take(code, size, alignment, "code and constants");
}

Expected<char *> Arena::allocateData(uint64_t size, Align alignment) {
  return take(data, size, alignment, "initialized or small variables");
}

Expected<char *> Arena::allocateFarData(uint64_t size, Align alignment) {
  size += alignment.value();
  char *memory = mapAnonymous(size, PROT_READ | PROT_WRITE, MAP_NORESERVE);
  if (!memory)
    return systemError("allocate a variable of " + Twine(size >> 20) + " MiB");
  farBlocks.emplace_back(sys::MemoryBlock(memory, size));
  return alignUp(memory, alignment);
}

void Arena::skipToNextPage() {
  code.next = alignUp(code.next, Align(sys::Process::getPageSizeEstimate()));
}

char *Arena::takeSparePages(size_t size) {
  constexpr size_t largestBatch = 256 << 10;
  if (size > size_t(spare.end - spare.next)) {
    munmap(spare.next, spare.end - spare.next);
    // Batches grow with the code, so that a small module pays for no page that it doesn't use.
    const size_t batch =
        std::max(size, std::min<size_t>(largestBatch, 2 * (committed - code.start)));
    spare.next = mapAnonymous(batch, PROT_READ | PROT_WRITE, MAP_POPULATE);
    spare.end = spare.next ? spare.next + batch : nullptr;
  }
  return spare.next ? std::exchange(spare.next, spare.next + size) : nullptr;
}

Error Arena::write(char *address, ArrayRef<char> bytes) {
  if (bytes.empty() || address >= code.end) {
    std::ranges::copy(bytes, address);
    return Error::success();
  }
  // The pages are built elsewhere and then moved into place, which other threads see as one step.
  // A second, writable mapping would be shared with a forked child.
  const Align page(sys::Process::getPageSizeEstimate());
  char *first = code.start + alignDown(address - code.start, page.value());
  char *last = alignUp(address + bytes.size(), page);
  const size_t size = last - first;
  char *pages = takeSparePages(size);
  if (!pages)
    return systemError("allocate memory for code");
  // Linking one object can finish another that lies after it, so every page below must be readable.
  if (first > committed)
    mprotect(committed, first - committed, PROT_READ);
  if (first < committed)
    std::copy(first, std::min(last, committed), pages);
  std::ranges::copy(bytes, pages + (address - first));
  if (mprotect(pages, size, PROT_READ | PROT_EXEC) ||
      mremap(pages, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, first) == MAP_FAILED) {
    Error error = systemError("make memory executable");
    munmap(pages, size);
    return error;
  }
  committed = std::max(committed, last);
  sys::Memory::InvalidateInstructionCache(address, bytes.size());
  return Error::success();
}

void Arena::allocate(const jitlink::JITLinkDylib *, jitlink::LinkGraph &graph,
                     OnAllocatedFunction onAllocated) {
  auto allocation = std::make_unique<Allocation>(*this, graph);
  if (Error error = allocation->place())
    return onAllocated(std::move(error));
  onAllocated(std::move(allocation));
}

void Arena::deallocate(std::vector<FinalizedAlloc> allocations,
                       OnDeallocatedFunction onDeallocated) {
  Error errors = Error::success();
  for (FinalizedAlloc &allocation : allocations) {
    const std::unique_ptr<Actions> undo(allocation.release().toPtr<Actions *>());
    errors = joinErrors(std::move(errors), orc::shared::runDeallocActions(*undo));
  }
  onDeallocated(std::move(errors));
}

} // namespace hone::jit
