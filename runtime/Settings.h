// The options that the API, the environment and the command share.
#pragma once

#include "jit/Options.h"
#include "jit/cache/CacheStore.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace hone::runtime {

class Trace;

struct Settings {
  using ReadVariable = llvm::function_ref<const char *(const char *name)>;

  /// Takes each option from `chosen` if it is there, and otherwise from its HONE_… variable.
  static llvm::Expected<Settings> resolve(const llvm::StringMap<std::string> &chosen,
                                          ReadVariable read = secure_getenv);

  llvm::Error set(llvm::StringRef name, llvm::StringRef value);

  /// Whether anything will show what the source calls its values.
  bool wantsNames() const {
    return engine.countGuards || engine.keepsIr || trace || !printAssembly.empty();
  }

  /// `resolve` gives it its cache.
  jit::EngineOptions engine;
  bool strict = false;
  /// The most sources that a load parses at once.
  unsigned parserThreads = UINT_MAX;
  /// Empty if the user has no home.
  std::string cacheFolder;
  uint64_t cacheCapacity = jit::CacheStore::defaultCapacity;
  bool noCache = false;
  bool report = false;
  /// An absolute path for the report as JSON. If it is empty, text goes to stderr.
  std::string reportFile;
  /// May be null.
  std::shared_ptr<Trace> trace;
  /// The functions whose code goes to stderr along with the report, or empty.
  std::string printIr, printAssembly;
  bool keepIr = false;
};

} // namespace hone::runtime
