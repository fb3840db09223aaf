#include "jit/inspect/CodeMap.h"

#include "jit/SymbolTable.h"
#include "jit/Threads.h"
#include "jit/inspect/Perf.h"

#include "llvm/Demangle/Demangle.h"

#include <map>
#include <mutex>

using namespace llvm;

namespace hone::jit {
namespace {

using Route = LinkedObject::Symbol::Route;

/// Locked for as long as it exists. A signal handler's first call would need the lock too.
class Map {
public:
  /// By the address of each one's first function.
  using Objects = std::map<uint64_t, std::shared_ptr<const LinkedObject>>;

  Objects *operator->() const { return &**this; }
  Objects &operator*() const {
    static Objects objects;
    return objects;
  }

private:
  static inline std::mutex mutex;
  const Uninterrupted uninterrupted;
  const std::lock_guard<std::mutex> lock{mutex};
};

/// The linker drops the symbol of a local function that is reached through its section.
struct FunctionInBlock {
  const jitlink::Block *block;
  LinkedObject::Symbol symbol;
};

bool isFunction(const jitlink::Symbol *symbol) {
  return symbol->isDefined() && symbol->isCallable() && symbol->hasName();
}

void addOther(LinkedObject &object, const jitlink::Symbol *symbol) {
  LinkedObject::Symbol added{symbol->getAddress().getValue(), symbol->getSize(), {}};
  while (!symbol->hasName()) {
    if (!symbol->isDefined() || !symbol->getSection().getName().starts_with("$__") ||
        symbol->getBlock().edges_size() != 1)
      return;
    added.route = added.route == Route::Direct ? Route::Pointer : Route::Jump;
    symbol = &symbol->getBlock().edges().begin()->getTarget();
  }
  added.name = symbol->getName();
  if (*added.name != "_GLOBAL_OFFSET_TABLE_")
    object.symbols.push_back(std::move(added));
}

void addSymbols(LinkedObject &object, jitlink::LinkGraph &graph,
                MutableArrayRef<FunctionInBlock> functions) {
  if (functions.empty())
    return;
  const SmallPtrSet<const jitlink::Block *, 16> kept(from_range, graph.blocks());
  for (auto &[block, symbol] : functions)
    if (kept.contains(block)) {
      symbol.address += block->getAddress().getValue();
      object.symbols.push_back(std::move(symbol));
    }
  auto add = [&](const jitlink::Symbol *symbol) {
    if (!isFunction(symbol))
      addOther(object, symbol);
  };
  for_each(graph.defined_symbols(), add);
  for_each(graph.absolute_symbols(), add);
  for_each(graph.external_symbols(), add);
}

/// Used under its linker's lock.
class CodeMapPlugin final : public orc::LinkGraphLinkingLayer::Plugin {
public:
  ~CodeMapPlugin() override {
    const Map map;
    for (uint64_t start : starts)
      map->erase(start);
  }

  void notifyMaterializing(orc::MaterializationResponsibility &link, jitlink::LinkGraph &graph,
                           jitlink::JITLinkContext &, MemoryBufferRef file) override {
    if (hasDebugInfo(graph))
      pending[&link].object.debugObject = std::make_unique<DebugObject>(file);
  }

  void modifyPassConfig(orc::MaterializationResponsibility &link, jitlink::LinkGraph &,
                        jitlink::PassConfiguration &passes) override {
    passes.PrePrunePasses.emplace_back([this, &link](jitlink::LinkGraph &graph) {
      for (const jitlink::Symbol *symbol : graph.defined_symbols())
        if (isFunction(symbol))
          pending[&link].functions.push_back(
              {&symbol->getBlock(),
               {symbol->getOffset(), symbol->getSize(), symbol->getName(), true}});
      return Error::success();
    });
    passes.PostFixupPasses.emplace_back([this, &link](jitlink::LinkGraph &graph) {
      auto &[object, functions] = pending[&link];
      object.name = graph.getName();
      object.names = graph.getSymbolStringPool();
      addSymbols(object, graph, functions);
      return object.debugObject ? object.debugObject->place(graph) : Error::success();
    });
  }

  Error notifyEmitted(orc::MaterializationResponsibility &link) override {
    const auto object = std::make_shared<LinkedObject>(std::move(pending[&link].object));
    pending.erase(&link);
    if (object->debugObject)
      object->debugObject->showToDebugger();
    uint64_t start = UINT64_MAX;
    for (const LinkedObject::Symbol &symbol : object->symbols)
      if (symbol.isFunction) {
        start = std::min(start, symbol.address);
        if (isPerfOn())
          showToPerf(symbol.address, symbol.size, object->label(symbol), object->debugObject.get());
      }
    if (start != UINT64_MAX) {
      starts.push_back(start);
      Map()->insert_or_assign(start, object);
    } else if (object->debugObject) {
      variables.push_back(std::move(object->debugObject));
    }
    return Error::success();
  }

  Error notifyFailed(orc::MaterializationResponsibility &link) override {
    pending.erase(&link);
    return Error::success();
  }
  Error notifyRemovingResources(orc::JITDylib &, orc::ResourceKey) override {
    return Error::success();
  }
  void notifyTransferringResources(orc::JITDylib &, orc::ResourceKey, orc::ResourceKey) override {}

private:
  struct Pending {
    LinkedObject object;
    std::vector<FunctionInBlock> functions;
  };

  std::map<const orc::MaterializationResponsibility *, Pending> pending;
  std::vector<uint64_t> starts;
  /// Of the objects that have no code.
  std::vector<std::unique_ptr<DebugObject>> variables;
};

/// What hone's suffixes say of a symbol, or nothing.
StringRef roleOf(StringRef suffixes) {
  if (suffixes.ends_with(".slot"))
    return "slot";
  if (suffixes.ends_with(".words"))
    return "counters";
  if (suffixes.ends_with(".baseline"))
    return "baseline";
  if (suffixes.contains(".copy"))
    return "specialized";
  if (!suffixes.contains(".version."))
    return {};
  if (suffixes.contains(".body"))
    return suffixes.contains(".variant") ? "specialized loop" : "optimized loop";
  return suffixes.contains(".variant") ? "specialized" : "optimized";
}

} // namespace

const LinkedObject::Symbol *LinkedObject::find(uint64_t address) const {
  const auto found =
      find_if(symbols, [&](const Symbol &symbol) { return symbol.contains(address); });
  return found == symbols.end() ? nullptr : &*found;
}

std::string LinkedObject::label(const Symbol &symbol) const {
  const StringRef linkName = *symbol.name, source = sourceName(linkName);
  // The code that a host asks for is called the same for every function.
  if (symbol.isFunction && linkName.starts_with("hone.specialized"))
    return demangle(sourceName(name)) + " [specialized]";
  std::string text = demangle(source);
  if (const StringRef role = roleOf(linkName.substr(source.size())); !role.empty())
    text += (" [" + role + "]").str();
  if (symbol.route != Route::Direct)
    text += symbol.route == Route::Pointer ? "@got" : "@plt";
  return text;
}

std::shared_ptr<const LinkedObject> findLinkedObject(uint64_t address) {
  const Map map;
  const auto after = map->upper_bound(address);
  if (after == map->begin())
    return nullptr;
  const std::shared_ptr<const LinkedObject> &object = std::prev(after)->second;
  const LinkedObject::Symbol *symbol = object->find(address);
  return symbol && symbol->isFunction ? object : nullptr;
}

void forEachLinkedObject(function_ref<void(uint64_t)> visit) {
  const Map map;
  for_each(make_first_range(*map), visit);
}

std::shared_ptr<orc::LinkGraphLinkingLayer::Plugin> createCodeMapPlugin() {
  return std::make_shared<CodeMapPlugin>();
}

} // namespace hone::jit
