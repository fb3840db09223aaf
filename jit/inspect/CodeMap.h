// Says what the linked code at an address is, for every library in the process.
#pragma once

#include "jit/inspect/DebugObject.h"

#include "llvm/ExecutionEngine/Orc/LinkGraphLinkingLayer.h"

namespace hone::jit {

/// An object file that has been linked and has code in it.
struct LinkedObject {
  struct Symbol {
    /// The linker adds a pointer, and a jump through that, for a symbol that may be far away.
    enum class Route : uint8_t { Direct, Pointer, Jump };

    bool contains(uint64_t other) const { return other - address < std::max<uint64_t>(size, 1); }

    uint64_t address = 0;
    uint64_t size = 0;
    llvm::orc::SymbolStringPtr name;
    bool isFunction = false;
    Route route = Route::Direct;
  };

  /// The one that `address` lies in, or null.
  const Symbol *find(uint64_t address) const;
  /// For people: demangled, and with its tier, as in `blur(int) [specialized]`.
  std::string label(const Symbol &symbol) const;

  /// What the object was linked as. For hone's own code, that is its function's mangled name.
  std::string name;
  std::shared_ptr<llvm::orc::SymbolStringPool> names;
  /// Its functions, then all else that it defines or uses.
  std::vector<Symbol> symbols;
  /// Null without debug information.
  std::unique_ptr<DebugObject> debugObject;
};

/// The object that has a function at `address`, or null. This is thread-safe.
std::shared_ptr<const LinkedObject> findLinkedObject(uint64_t address);

/// Calls `visit` with an address in each object. It must not look one up.
void forEachLinkedObject(llvm::function_ref<void(uint64_t address)> visit);

/// Adds each object that a layer links to the map, and tells debuggers and perf of it. They are
/// forgotten along with the plugin.
std::shared_ptr<llvm::orc::LinkGraphLinkingLayer::Plugin> createCodeMapPlugin();

} // namespace hone::jit
