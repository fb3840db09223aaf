// What a program is compiled from.
#pragma once

#include "jit/Cpu.h"
#include "jit/SymbolTable.h"
#include "jit/compile/Dependents.h"

#include "llvm/Support/MemoryBuffer.h"

namespace hone::jit {

/// Names the word that holds a function's current code.
inline constexpr llvm::StringLiteral slotSuffix = ".hone.slot";
/// Names the initial value of a thread-local variable.
inline constexpr llvm::StringLiteral imageSuffix = ".hone.image";

/// Compile threads share it. Once the program has loaded, it changes only while they are stopped.
struct Sources {
  Sources(const Cpu &cpu, std::vector<std::unique_ptr<llvm::MemoryBuffer>> units);

  /// The function or the constant that `address` points into, if code could be specialized on it.
  const Symbol *findByAddress(uint64_t address) const;
  /// Call it once every symbol has its address.
  void indexAddresses();
  /// For a symbol that gets an address later, or is about to lose it.
  void addAddress(const Symbol &symbol);
  void removeAddress(const Symbol &symbol);

  const Cpu &cpu;
  const llvm::DataLayout dataLayout;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> units;
  SymbolTable table;
  /// Kept only if definitions can be replaced.
  std::optional<Dependents> dependents;
  /// As in `EngineOptions`.
  std::function<bool(llvm::StringRef)> keepsIr;
  /// Cleared by assembly that reads a file, which no cache key covers.
  std::atomic<bool> isCacheable = true;

private:
  std::vector<const Symbol *> byAddress;
  std::atomic<bool> indexed = false;
};

/// Larger constants are left in memory. Offsets into the others are narrow enough for the cache.
inline constexpr uint64_t largestImportedConstant = 65535;

} // namespace hone::jit
