// Compiles one program's code to objects, on one thread.
#pragma once

#include "jit/compile/Sources.h"
#include "passes/Guards.h"

namespace hone::jit {

class CodeGenerator;
class Toolchain;
class UnitReader;

/// Names a function's first code, and the words that it or a later version writes to.
inline constexpr llvm::StringLiteral baselineSuffix = ".hone.baseline", wordsSuffix = ".words";

struct Code {
  std::string object;
  /// Of the function or the loop.
  SourcePlace place;
  /// Empty unless `Sources::keepsIr` asks for it.
  std::string ir;
};

struct BaselineCode : Code {
  /// It has no sites if the code isn't instrumented.
  passes::ProfileLayout layout;
  /// The functions that it calls on every path to a return, in order.
  std::vector<const Symbol *> certainCallees;
};

/// What is known of a function from its baseline code.
struct Observations {
  passes::FunctionProfile profile;
  /// Of the prepared function.
  unsigned size = 0;
  /// Whether inlining it would gain nothing, or lose what its own code was specialized on.
  bool isBetterCalled = false;
};

struct OptimizeRequest {
  const Symbol *function;
  unsigned site = 0;
  /// Of the code. Its `VersionWord`s are called the same, with `wordsSuffix`.
  std::string name;
  /// Nothing for a function that hasn't run.
  std::function<std::optional<Observations>(const Symbol &)> observe;
  bool specializeEverything = false;
  bool countGuards = false;
  bool watchMisses = false;
};

struct OptimizedCode : Code {
  passes::SpecializationLog log;
  /// Link names.
  std::vector<std::string> inlined;
};

/// Each member survives a fatal error in LLVM, and returns it.
class Compiler {
public:
  Compiler(Sources &sources, Toolchain &toolchain);
  ~Compiler();

  /// Checks each unit from `first` on, and adds its symbols to the table.
  llvm::Error readUnits(unsigned first = 0);

  /// Empty if those units need no object.
  llvm::Expected<std::string> compileData(unsigned firstUnit = 0);
  llvm::Expected<BaselineCode> compileBaseline(const Symbol &function, bool instrumented);
  llvm::Expected<OptimizedCode> optimize(const OptimizeRequest &request);

  /// Leaks what a compile that never ended was using.
  void abandon();

  /// Runs `work`, and adds the errors that LLVM reports meanwhile. Use the rest only inside it.
  llvm::Error guarded(llvm::function_ref<llvm::Error()> work);

  /// The last step before code generation: says how to reach each of the program's symbols.
  void lowerReferences(llvm::Module &module, bool callThroughSlots) const;

  /// Fills in the object, and the IR if that is kept for `function`.
  void generate(const Symbol &function, llvm::Module &module, CodeGenerator &generator,
                Code &code) const;

  /// A module with just this function, prepared. It has the function's link name.
  llvm::Expected<std::unique_ptr<llvm::Module>> extractPrepared(const Symbol &function);
  UnitReader &reader();

  Sources &sources;

private:
  llvm::Error readUnit(unsigned unit);
  void prepare(llvm::Function &function);
  /// `guarded`, for work on the code of `function`.
  llvm::Error compileFor(const Symbol &function, llvm::function_ref<llvm::Error()> work);

  Toolchain &toolchain;
  std::unique_ptr<UnitReader> unitReader;
};

/// Renames a function, and leaves its old name to a declaration that takes over its uses: the
/// stub is its address. Direct calls from its own body stay with it if `keepRecursion`.
void detachFromStub(llvm::Function &function, const llvm::Twine &name, bool keepRecursion);

} // namespace hone::jit
