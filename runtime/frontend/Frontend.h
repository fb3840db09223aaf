// Turns every source of a load into bitcode.
#pragma once

#include "jit/cache/CacheStore.h"
#include "runtime/Arguments.h"
#include "runtime/frontend/Unit.h"

#include "llvm/ADT/StringMap.h"

namespace hone::runtime {

struct FrontendOptions {
  /// May be null.
  const jit::CacheStore *cache = nullptr;
  /// Keeps the source's names and lines, which only reports use.
  bool keepNames = false;
  /// Saves the time that freeing the compiler's memory takes.
  bool leakMemory = false;
  /// The most sources that are compiled at once.
  unsigned threads = UINT_MAX;
};

/// Gives one unit for each source, in order, compiling them in parallel. `buffers` stand in for the
/// files of the same names. Diagnostics are appended in the same order, whether or not it fails.
llvm::Expected<std::vector<Unit>> compileSources(const Arguments &arguments,
                                                 const llvm::StringMap<std::string> &buffers,
                                                 const FrontendOptions &options,
                                                 std::vector<Diagnostic> &diagnostics);

} // namespace hone::runtime
