// Every name in a program, and the definition that the system's linker would choose for it.
#pragma once

#include "jit/Report.h"
#include "passes/CpuModel.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/StringSaver.h"

#include <atomic>
#include <deque>

namespace hone::jit {

struct FunctionState;
struct NativeTier;
struct Symbol;

/// What a name stands for.
struct Definition {
  enum class Kind : uint8_t {
    /// Defined outside the IR, or nowhere.
    External,
    /// Compiled at its first call, behind a stub.
    Function,
    /// A function that has to be linked with the data, so it has no stub and no later tier.
    PinnedFunction,
    /// A stub whose code a hand-written resolver, `target`, chooses.
    Indirect,
    Variable,
    /// A large zeroed variable, which gets a mapping of its own.
    FarVariable,
    ThreadLocal,
    /// Another name for `target`, or for the place `offset` bytes into it.
    Alias,
  };
  enum class Strength : uint8_t { Undefined, InlineOnly, Weak, Common, Strong };

  /// What its definition is called in `unit`. An external function may have one for inlining.
  llvm::StringRef bodyName;
  /// Of a function that the IR defines, as `Signature::describe` gives it.
  llvm::StringRef signature;
  /// A hash of the sizes of what such a function takes or returns in memory.
  size_t structureSizes = 0;
  /// Of its definition, or else of its first use.
  unsigned unit = 0;
  Kind kind = Kind::External;
  Strength strength = Strength::Undefined;
  bool isCallable = false;
  bool isConstant = false;
  bool isZero = false;
  bool isThreadLocal = false;
  bool isLocal = false;
  bool isHidden = false;
  /// Whether a use of it isn't weak.
  bool isRequired = false;
  /// Whether it is a function that nothing defines, whose stub reports that.
  bool isMissing = false;
  /// Whether a binary from `hone cc` gave it its address.
  bool isNative = false;
  /// Whether an object that the table doesn't know may end where it starts.
  bool mayTouchPrevious = false;
  llvm::Align alignment;
  uint64_t size = 0;
  Symbol *target = nullptr;
  int64_t offset = 0;

  /// Set while the program loads. A thread-local variable's address is its descriptor's.
  void *address = nullptr;

  /// Whether 32-bit offsets reach it from the program's code.
  bool isNear() const { return !isNative && kind != Kind::External && kind != Kind::FarVariable; }
};

struct Symbol : Definition {
  /// A local symbol's name ends in the number of its unit.
  llvm::StringRef name;
  void **slot = nullptr;
  /// Null until a function's first call.
  std::atomic<FunctionState *> state = nullptr;
  /// Set by the reader that verifies the function, for those that then needn't.
  mutable std::atomic<bool> hasInvalidDebugInfo = false;
  /// Null unless its first tier was compiled ahead of time.
  const NativeTier *nativeTier = nullptr;
  /// How often a workspace has given it a fresh start.
  unsigned revision = 0;

  /// What objects call its current code or data, since a name can be linked only once.
  std::string objectName(llvm::StringRef suffix = {}) const;
};

/// The name of a unit's global in the whole program.
llvm::SmallString<128> linkName(const llvm::GlobalValue &global, unsigned unit);

/// A link name as its source has it, still mangled.
llvm::StringRef sourceName(llvm::StringRef linkName);

/// Filled in while the program loads. After that, only a workspace changes it.
class SymbolTable {
public:
  /// Adds a unit whose functions are read lazily. `materialize` reads one.
  llvm::Error addUnit(llvm::Module &module, unsigned unit, const passes::CpuModel &cpu,
                      llvm::function_ref<llvm::Error(llvm::Function &)> materialize);

  /// Adds a definition in machine code.
  llvm::Error addNative(llvm::StringRef name, llvm::StringRef origin, bool isWeak);

  /// Once everything has been added, makes each alias name a symbol that isn't one.
  llvm::Error resolveAliases();
  llvm::Error resolveAlias(Symbol &symbol) const;

  Symbol *find(llvm::StringRef name) const { return byName.lookup(name); }
  Symbol &of(const llvm::GlobalValue &global, unsigned unit) const;

  /// Whether this is the definition that the program uses.
  bool prevails(const llvm::GlobalValue &global, unsigned unit) const;

  std::vector<const Symbol *> all() const;

  /// If set, it sees each symbol just before a unit offers it a definition of that strength.
  std::function<void(Symbol &, Symbol::Strength)> onOffer;

  std::deque<Symbol> symbols;
  std::vector<BindingReport> bindings;
  /// For messages.
  std::vector<std::string> unitNames;
  /// Labels in file-scope assembly that have to be made global.
  std::vector<std::string> assemblyLocals;

private:
  Symbol &insert(llvm::StringRef name, unsigned unit);
  llvm::Expected<bool> claim(Symbol &symbol, Symbol::Strength strength, uint64_t size,
                             llvm::StringRef origin);
  llvm::Error add(llvm::GlobalValue &global, unsigned unit, const passes::CpuModel &cpu,
                  llvm::function_ref<llvm::Error(llvm::Function &)> materialize);
  llvm::Error addAssembly(const llvm::Module &module, unsigned unit);

  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver names{allocator};
  llvm::StringMap<Symbol *> byName;
  llvm::DenseMap<const Symbol *, llvm::StringRef> nativeOrigins;
  /// The bodies of the functions that aliases name, in case another definition replaces those.
  llvm::DenseMap<const Symbol *, llvm::StringRef> aliasedBodies;
};

} // namespace hone::jit
