// Compiles a session's inputs to bitcode, each in the light of those before it.
#pragma once

#include "jit/SymbolTable.h"
#include "runtime/Arguments.h"
#include "runtime/frontend/Unit.h"

namespace hone::runtime {

/// The input isn't wrong so far, but more has to follow.
class IncompleteInput : public llvm::ErrorInfo<IncompleteInput, llvm::StringError> {
public:
  explicit IncompleteInput(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}

  static char ID;
};

struct CompiledInput {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> units;
  /// The functions to call, in order.
  llvm::SmallVector<std::string, 1> entries;
  /// The variables whose addresses its destructors are registered under.
  llvm::SmallVector<std::string, 1> destructorHandles;
  /// Whether later inputs can tell that it was compiled.
  bool declares = false;

  /// Of a last expression without a semicolon, or else empty.
  std::string type;
  /// Prints the value that `showHook` is given, until the next input. It may be null.
  std::function<std::string(const void *)> print;
};

/// It needs a stack of 8 MiB or more. An input that fails leaves no trace.
class IncrementalCompiler {
public:
  /// What the program has for a symbol, from the units so far.
  struct Program {
    std::function<jit::Symbol::Strength(llvm::StringRef)> strengthOf;
    std::function<void *(llvm::StringRef)> addressOf;
  };

  enum class Kind {
    Prelude,
    /// Declarations and statements.
    Input,
    /// The same, when no value will be printed.
    Silent,
    /// A source file, whose name is its path.
    File,
  };

  /// `diagnostics` is appended to for as long as the compiler lives.
  static llvm::Expected<std::unique_ptr<IncrementalCompiler>>
  create(Language language, llvm::ArrayRef<std::string> flags, Program program,
         std::vector<Diagnostic> &diagnostics);
  virtual ~IncrementalCompiler() = default;

  virtual llvm::Expected<CompiledInput> compile(Kind kind, llvm::StringRef name,
                                                llvm::StringRef text) = 0;
  /// Takes back the latest input that compiled.
  virtual void undo() = 0;

  virtual llvm::Expected<std::string> typeOf(llvm::StringRef expression) = 0;
  virtual std::vector<std::string> complete(llvm::StringRef text) = 0;
};

} // namespace hone::runtime
