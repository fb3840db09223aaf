// What the engine did to a library, as plain data.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hone::jit {

/// A multiversioned function and the version that its calls go to. Names are mangled.
struct BindingReport {
  std::string function;
  std::string version;
  std::string reason;
};

/// The line is 0 without debug information.
struct SourcePlace {
  std::string file;
  unsigned line = 0;
};

/// One compile's code. It lives until the library is unloaded.
struct CodeReport {
  /// Null if there is none.
  const void *entry = nullptr;
  /// As the code generator got it. Empty unless `EngineOptions::keepsIr` asked for it.
  std::string_view ir;
  /// Of the function or the loop.
  SourcePlace place;
};

/// A value that code was specialized on, such as `width` and `3`.
struct AssumptionReport {
  std::string name;
  std::string value;
};

/// A copy of a function or loop behind one guard.
struct VariantReport {
  std::vector<AssumptionReport> assumptions;
  /// Zero unless `EngineOptions::countGuards` is set.
  uint64_t hits = 0;
};

/// The result of one optimizing compile.
struct VersionReport {
  /// The loop that it continues, numbered from 1 in source order, or 0 for the whole function.
  unsigned loop = 0;
  /// Empty for generic code.
  std::vector<VariantReport> variants;
  /// Times that a guard sent the program to other code. Counted like `VariantReport::hits`.
  uint64_t misses = 0;
  /// Roughly the instructions that it ran. Counted likewise.
  uint64_t work = 0;
  CodeReport code;
  /// Mangled names.
  std::vector<std::string> inlined;
  /// Why values were not specialized on, and what else the passes did, in a user's words.
  std::vector<std::string> remarks;
  double compileSeconds = 0;
  bool cached = false;
};

enum class Tier { Uncompiled, Baseline, Optimized, Specialized };

struct FunctionReport {
  /// Mangled.
  std::string name;
  std::string file;
  /// The best code that the function or one of its loops has.
  Tier tier = Tier::Uncompiled;
  /// Whether its first tier is code that `hone cc` built.
  bool isNative = false;
  /// Roughly the instructions that it ran in its first tier.
  uint64_t work = 0;
  double baselineSeconds = 0;
  CodeReport baseline;
  /// Why it has only baseline code, if so.
  std::string whyBaseline;
  std::vector<VersionReport> versions;
  /// The specializations that the host has asked for. Each is kept loaded by this share in it.
  std::vector<std::shared_ptr<const CodeReport>> requested;
  /// Why an optimizing compile failed, if one did.
  std::string failure;

  uint64_t totalWork() const {
    uint64_t sum = work;
    for (const VersionReport &version : versions)
      sum += version.work;
    return sum;
  }
};

struct LibraryReport {
  std::string cpu;
  std::vector<BindingReport> bindings;
  /// Every function that the library defines, hottest first.
  std::vector<FunctionReport> functions;
  /// Those that the host asked for and still holds.
  uint64_t specializations = 0;
  uint64_t reloads = 0;
};

} // namespace hone::jit
