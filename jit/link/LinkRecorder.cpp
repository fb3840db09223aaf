#include "jit/link/LinkRecorder.h"

#include "jit/Stubs.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::jit {
namespace {

/// Stands for a late symbol. It is out of reach, so every reference to it is a whole pointer.
constexpr uint64_t lateAddress = uint64_t(1) << 62;

/// The priority of a section such as `.init_array.00200`, if its name starts with `prefix`.
std::optional<int> priorityOf(StringRef section, StringRef prefix) {
  if (!section.consume_front(prefix))
    return std::nullopt;
  int priority = 0;
  return section.consume_front(".") && to_integer(section, priority, 10) ? priority : 65536;
}

void keepImplicitlyUsedSections(jitlink::LinkGraph &graph) {
  for (jitlink::Section &section : graph.sections())
    if (const StringRef name = section.getName();
        hasBoundSymbols(name) || name.starts_with(".init_array") ||
        name.starts_with(".fini_array") || name == ".preinit_array")
      for (jitlink::Block *block : section.blocks())
        graph.addAnonymousSymbol(*block, 0, 0, /*IsCallable=*/false, /*IsLive=*/true);
}

} // namespace

void LinkRecorder::modifyPassConfig(orc::MaterializationResponsibility &, jitlink::LinkGraph &,
                                    jitlink::PassConfiguration &passes) {
  passes.PrePrunePasses.emplace_back([](jitlink::LinkGraph &graph) {
    keepImplicitlyUsedSections(graph);
    return adjustRelocations(graph);
  });
  passes.PostPrunePasses.emplace_back([this](jitlink::LinkGraph &graph) {
    bindKnownSymbols(graph);
    return Error::success();
  });
  passes.PostAllocationPasses.emplace_back([this](jitlink::LinkGraph &graph) {
    record(graph);
    return Error::success();
  });
  // JITLink's own pass gives the bounds of this object's part alone.
  passes.PostAllocationPasses.insert(
      passes.PostAllocationPasses.begin(), [this](jitlink::LinkGraph &graph) {
        Error error = sections.gather(graph);
        for (jitlink::Symbol *symbol : to_vector<32>(graph.external_symbols()))
          if (void *bound = sections.findBound(*symbol->getName()))
            graph.makeAbsolute(*symbol, orc::ExecutorAddr::fromPtr(bound));
        return error;
      });
}

void LinkRecorder::bindKnownSymbols(jitlink::LinkGraph &graph) const {
  for (jitlink::Symbol *symbol : to_vector<32>(graph.external_symbols())) {
    if (void *address = findKnown(*symbol->getName()))
      graph.makeAbsolute(*symbol, orc::ExecutorAddr::fromPtr(address));
    else if (isLate(*symbol->getName()))
      graph.makeAbsolute(*symbol, orc::ExecutorAddr(lateAddress));
  }
}

void LinkRecorder::record(jitlink::LinkGraph &graph) {
  for (jitlink::Section &section : graph.sections()) {
    const StringRef name = section.getName();
    auto addTo = [&](std::vector<FunctionArray> &arrays, int priority) {
      const size_t first = arrays.size();
      for (const jitlink::Block *block : section.blocks())
        arrays.push_back({priority, graph.getName(), block->getRange()});
      std::sort(arrays.begin() + first, arrays.end(),
                [](auto &left, auto &right) { return left.range.Start < right.range.Start; });
    };
    if (name == ".preinit_array")
      addTo(constructors, -1);
    else if (const std::optional<int> priority = priorityOf(name, ".init_array"))
      addTo(constructors, *priority);
    else if (const std::optional<int> priority = priorityOf(name, ".fini_array"))
      addTo(destructors, *priority);
  }

  for (const jitlink::Block *block : graph.blocks())
    for (const jitlink::Edge &edge : block->edges())
      if (const jitlink::Symbol &target = edge.getTarget();
          target.isAbsolute() && target.getAddress().getValue() == lateAddress)
        latePointers.push_back({block->getFixupAddress(edge).toPtr<char *>(),
                                (*target.getName()).str(), edge.getAddend()});
}

} // namespace hone::jit
