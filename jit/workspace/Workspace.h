// A program that grows a unit at a time, and whose definitions can be replaced.
#pragma once

#include "jit/Library.h"
#include "jit/link/SharedLibrary.h"
#include "jit/workspace/StubPool.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace hone::jit {

/// The work of a change depends on what it touches, not on how large the program has become. One
/// thread at a time may use it, while any number run its code.
class Workspace {
public:
  /// What each symbol that a change gave a definition stood for before.
  using Change = llvm::SmallMapVector<Symbol *, Definition, 4>;

  explicit Workspace(std::unique_ptr<Program> program);
  ~Workspace();

  /// A strong definition replaces an earlier one. A function keeps its address, and a variable gets
  /// a new one. Code that used either is compiled again when it is next called. If this fails,
  /// nothing has changed.
  llvm::Expected<Change> add(std::vector<std::unique_ptr<llvm::MemoryBuffer>> units);

  /// Has a spare core compile a change's strong functions, ahead of their first calls.
  void compileAhead(const Change &change);

  /// Takes back a change's strong definitions, once later changes have been taken back. Its weak
  /// ones stay, since any unit would define those alike.
  void undo(const Change &change);

  /// Links native files, for good. A library's constructors run on this thread.
  llvm::Error addNative(std::vector<NativeInput> inputs);

  /// Runs the constructors that have been added since the last call.
  void initialize(const Library::MainArguments &arguments);
  /// Runs the destructors and exit handlers that have yet to run.
  void finalize();

  /// Of the definition that the units have for this link name.
  Symbol::Strength strengthOf(llvm::StringRef name) const;
  /// The address of such a definition, or null.
  void *find(llvm::StringRef name) const;
  /// `findExport` says what the arguments mean.
  llvm::Expected<void *> lookup(llvm::StringRef name, const Signature *signature) const;

  /// Does what their first calls would, for the functions whose source names are wanted.
  llvm::Error compile(llvm::function_ref<bool(llvm::StringRef)> isWanted);

  /// This is safe in a signal handler.
  bool holdsCode(const void *address) const;

  LibraryReport report() const;

  /// Sees a first call that has no code to go to, on its thread, before the engine's own handler
  /// ends the process. It need not return.
  std::function<void(const Symbol &function, const std::string &cause)> onFailedCall;

private:
  using Symbols = llvm::ArrayRef<Symbol *>;

  llvm::Error exclusively(llvm::function_ref<llvm::Error()> work);
  llvm::Expected<void *> start(Symbol &function);
  void *enter(Symbol &function);

  void onOffer(Change &change, Symbol &symbol, Symbol::Strength strength);
  llvm::Error place(Symbol &symbol);
  llvm::Error placeVariable(Symbol &variable);
  llvm::Error linkData(unsigned firstUnit, Symbols symbols);
  llvm::Error resolve(Symbols symbols);
  llvm::Error retryUnresolved();
  llvm::Error describeThreadLocals(Symbols symbols);
  llvm::Error publish(Symbols symbols, const llvm::StringSet<> &wanted);
  void restore(Symbol &symbol, const Definition &definition);
  void restart(Symbol &symbol);
  void restartWithDependents(Symbol &symbol);

  /// It outlives the program, whose destructors may make first calls.
  StubPool stubs;
  std::vector<SharedLibrary> libraries;
  std::unique_ptr<Program> grown;
  /// Those that nothing has defined so far, and perhaps others.
  llvm::SetVector<Symbol *> unresolved;
  unsigned firstOpenUnit = 0;
};

} // namespace hone::jit
