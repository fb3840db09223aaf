// Loaded code as a host sees it: one set of addresses, through any number of reloads.
#pragma once

#include "jit/Options.h"
#include "jit/Report.h"
#include "jit/Signature.h"
#include "jit/specialize/Request.h"

#include <mutex>

namespace hone::jit {

class Program;
class Specialization;
struct Recipe;
struct Services;
struct Symbol;

/// A share in specialized code, which is freed with the last. Its library must outlive it.
class SpecializedFunction {
public:
  explicit SpecializedFunction(std::shared_ptr<Specialization> shared)
      : shared(std::move(shared)) {}

  /// It takes the function's own arguments, and can be called before the compile has ended.
  void *address() const;
  /// Waits for the compile, and gives its outcome. After a failure, calls go to generic code.
  llvm::Error wait() const;

private:
  std::shared_ptr<Specialization> shared;
};

/// Translation units and native code that are linked together, in a namespace of their own.
/// Destroying it runs its destructors and frees its code. All members are thread-safe.
class Library {
public:
  /// What constructors are called with, as under glibc.
  struct MainArguments {
    int count;
    char **values;
    char **environment;
  };

  Library(Services &services, std::unique_ptr<Program> program);
  ~Library();

  /// Runs the constructors. Call it once. Destructors run at `exit`, or when the library is
  /// destroyed if that comes first.
  void initialize(const MainArguments &arguments);

  /// The address of a global function or variable, which is valid for the library's life.
  /// `findExport` says what the arguments mean.
  llvm::Expected<void *> lookup(llvm::StringRef name, const Signature *signature = nullptr);
  /// Whether `lookup` has anything of that name to consider.
  bool defines(llvm::StringRef name) const;
  /// `lookup` for another library, which goes by link names. Null if there is no such symbol.
  void *exportSymbol(llvm::StringRef name);

  /// Does what the first call of a function would, or of every function.
  llvm::Error compile(llvm::StringRef name);
  llvm::Error compileAll();

  /// Starts a compile, unless an equal request's code is still in use.
  llvm::Expected<SpecializedFunction> specialize(llvm::StringRef name, const Signature &signature,
                                                 const SpecializationRequest &request);

  /// Loads a new version strictly, runs its constructors, and sends it the calls to every function
  /// whose address has been given out. Those must keep their signatures. Old versions stay in
  /// memory with their variables, since their code may be running.
  llvm::Error reload(LibraryInputs inputs, const MainArguments &arguments);

  LibraryReport report() const;

  /// Writes what was compiled and learned to the cache. It doesn't wait for compiles in flight.
  void saveToCache();

private:
  /// A function whose address has been given out, in the version that gave it.
  struct Entry {
    Program *program;
    const Symbol *symbol;
  };
  struct Forward {
    Entry from;
    void *to;
  };
  struct ByContents {
    bool operator()(const Recipe *left, const Recipe *right) const;
  };

  Program &current() const;
  void *giveOut(const Symbol &symbol);
  llvm::Expected<std::vector<Forward>> planForwards(const Program &successor) const;
  llvm::Expected<std::shared_ptr<Specialization>> share(Recipe recipe, void *generic);
  void release(Specialization *specialization);

  Services &services;
  /// Lets one reload run at a time.
  std::mutex reloading;

  /// Guards what follows. The worker takes it, so it is never held while waiting for a compile.
  mutable std::mutex mutex;
  std::vector<std::unique_ptr<Program>> versions;
  llvm::StringMap<Entry> entries;
  /// Each key belongs to its value.
  std::map<const Recipe *, std::weak_ptr<Specialization>, ByContents> specializations;
};

} // namespace hone::jit
