// One thread's view of a program's pristine IR.
#pragma once

#include "jit/SymbolTable.h"
#include "passes/Extract.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/MemoryBuffer.h"

namespace hone::jit {

/// Marks a function that must not be compiled to fit the values that it sees.
inline constexpr llvm::StringLiteral noSpecializeTag = "hone-no-specialize";

/// Reads bitcode lazily into a context of its own, since a context serves one thread. What it
/// copies out uses the program's link names, so code from several units can share a module.
class UnitReader {
public:
  UnitReader(const std::vector<std::unique_ptr<llvm::MemoryBuffer>> &bitcode,
             const SymbolTable &table, const llvm::DataLayout &dataLayout);
  ~UnitReader();

  /// Reads a unit's declarations and variables, the first time.
  llvm::Expected<llvm::Module &> open(unsigned unit);
  /// Forgets a unit whose bitcode has been replaced.
  void close(unsigned unit);
  llvm::Error materialize(llvm::Function &function);

  /// The definition or the declaration that stands for a symbol in its unit.
  llvm::Expected<llvm::GlobalValue &> find(const Symbol &symbol);

  /// Gives `destination` a function's verified body, with its `always_inline` calls inlined.
  llvm::Expected<llvm::Function &> copyBody(const Symbol &symbol, llvm::Module &destination);

  /// Copies a unit's code and constants. `open` the unit first.
  passes::Extractor extractor(unsigned unit, llvm::Module &destination);

  llvm::Constant *declare(const Symbol &symbol, const llvm::GlobalValue &model,
                          llvm::Module &destination) const;

  /// Assembly that lets `text` name a unit's statics as its source does.
  std::string aliasStatics(llvm::StringRef text, unsigned unit) const;

  /// The errors that LLVM has reported through the context since the last call.
  llvm::Error takeErrors();
  /// The same for remarks from hone's passes. They are collected only after the first call.
  std::vector<std::string> takeRemarks();

  llvm::LLVMContext context;
  /// If set, it sees each symbol that copied code refers to.
  std::function<void(const Symbol &)> onReference;

private:
  class Diagnostics;
  struct Unit {
    std::unique_ptr<llvm::Module> module;
    /// Clang marks everything `optnone` and `noinline` at -O0, which says nothing of the program.
    bool builtUnoptimized = false;
    llvm::SmallVector<const llvm::GlobalValue *, 0> usedStatics;
  };

  llvm::Expected<llvm::Function &> copyAlone(const Symbol &symbol, llvm::Module &destination);

  const std::vector<std::unique_ptr<llvm::MemoryBuffer>> &bitcode;
  const SymbolTable &table;
  const llvm::DataLayout &dataLayout;
  Diagnostics *diagnostics;
  std::deque<Unit> units;
  /// By symbol and unit.
  llvm::DenseSet<std::pair<const Symbol *, unsigned>> verified;
};

} // namespace hone::jit
