// Tells users what hone did to a module.
#pragma once

#include "hone/hone.h"
#include "jit/Report.h"

#include "llvm/ADT/StringRef.h"

namespace hone::runtime {

struct FrontendReport {
  uint64_t units = 0;
  uint64_t cachedUnits = 0;
  double seconds = 0;
};

struct Report {
  hone_statistics statistics() const;
  /// A short table of the hottest functions.
  std::string toText() const;
  /// Everything, in the schema of docs/command.md.
  std::string toJson() const;

  FrontendReport frontend;
  jit::LibraryReport library;
};

/// The sums over all versions of a function.
struct FunctionTotals {
  explicit FunctionTotals(const jit::FunctionReport &function);

  uint64_t hits = 0;
  uint64_t misses = 0;
  double compileSeconds = 0;
};

llvm::StringRef nameOf(jit::Tier tier);

} // namespace hone::runtime
