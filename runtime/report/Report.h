// Tells users what hone did to a module.
#pragma once

#include "hone/hone.h"
#include "jit/Report.h"

#include "llvm/Support/Error.h"

namespace hone::runtime {

struct FrontendReport {
  uint64_t units = 0;
  uint64_t cachedUnits = 0;
  double seconds = 0;
};

enum class Listing { Ir, Assembly };

struct Report {
  hone_statistics statistics() const;
  /// A short table of the hottest functions.
  std::string toText() const;
  /// Everything, in the schema of docs/inspecting.md.
  std::string toJson() const;

  /// Each tier of the functions that `isCalled` this. The module must stay loaded meanwhile.
  llvm::Expected<std::string> list(llvm::StringRef name, Listing kind) const;
  /// Fails, with a suggestion, if there is none.
  llvm::Error checkFunction(llvm::StringRef name) const;

  /// The names of the functions whose optimized code includes this one's, with commas.
  std::string listInliners(const jit::FunctionReport &function) const;
  /// Why a function that has been called isn't specialized, in a user's words. Empty if it is.
  std::vector<std::string> explain(const jit::FunctionReport &function) const;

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
llvm::StringRef tierOf(const jit::FunctionReport &function);

/// "width = 640, window = 3".
std::string describe(const jit::VariantReport &variant);
/// "loop at line 12: ", or nothing for a whole function.
std::string describePlace(const jit::VersionReport &version);
const jit::SourcePlace &placeOf(const jit::FunctionReport &function);

/// Demangles a symbol.
std::string withoutParameters(llvm::StringRef symbol);
/// Whether a user may mean a symbol by `name`: the symbol itself, or its C++ name, with or without
/// its scopes, template arguments and parameters.
bool isCalled(llvm::StringRef symbol, llvm::StringRef name);

/// File names and symbols can be any bytes, but JSON is UTF-8.
std::string toJsonText(llvm::StringRef bytes);

} // namespace hone::runtime
