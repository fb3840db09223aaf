#include "jit/Cpu.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <array>
#include <cstring>

using namespace llvm;

namespace hone::jit {

/// The layout of `__cpu_model`, which libgcc and compiler-rt share.
struct CpuIdentity {
  uint32_t vendor = X86::VENDOR_OTHER;
  uint32_t type = 0;
  uint32_t subtype = 0;
  uint32_t firstFeatures = 0;
};

/// The layout of `__cpu_features2`.
using LaterFeatures = std::array<uint32_t, 3>;

// This process's own copies, from the library that a native link would use. Its opinion of a CPU
// can differ from LLVM's, and it is the one that native programs act on.
extern const CpuIdentity hostIdentity asm("__cpu_model");
extern const LaterFeatures hostLaterFeatures asm("__cpu_features2");

namespace {

/// The levels of the psABI, best first.
constexpr StringLiteral levels[] = {"x86-64-v4", "x86-64-v3", "x86-64-v2", "x86-64"};

/// A name that `__builtin_cpu_is` knows.
struct ModelName {
  StringLiteral name;
  StringLiteral enumerator;
  uint32_t value;
};

constexpr ModelName types[] = {
#define X86_CPU_TYPE(ENUM, NAME) {NAME, #ENUM, X86::ENUM},
#define X86_CPU_TYPE_ALIAS(ENUM, NAME) {NAME, #ENUM, X86::ENUM},
#include "llvm/TargetParser/X86TargetParser.def"
    {"penryn", "INTEL_CORE2", X86::INTEL_CORE2},
    // These have a vendor, but are older than any type.
    {"nocona", "INTEL", 0},
    {"k8", "AMD", 0},
    {"k8-sse3", "AMD", 0},
};

constexpr ModelName subtypes[] = {
#define X86_CPU_SUBTYPE(ENUM, NAME) {NAME, #ENUM, X86::ENUM},
#define X86_CPU_SUBTYPE_ALIAS(ENUM, NAME) {NAME, #ENUM, X86::ENUM},
#include "llvm/TargetParser/X86TargetParser.def"
};

/// A name that `__builtin_cpu_supports` knows.
struct FeatureBit {
  StringLiteral name;
  unsigned bit;
};

constexpr FeatureBit featureBits[] = {
#define X86_FEATURE_COMPAT(ENUM, NAME, PRIORITY, BIT) {NAME, BIT},
#define X86_MICROARCH_LEVEL(ENUM, NAME, PRIORITY, BIT) {NAME, BIT},
#include "llvm/TargetParser/X86TargetParser.def"
};

std::vector<std::string> presentIn(const StringMap<bool> &features) {
  std::vector<std::string> present;
  for (const auto &[feature, isPresent] : features)
    if (isPresent)
      present.emplace_back(feature);
  llvm::sort(present);
  return present;
}

std::vector<std::string> featuresOf(StringRef cpu) {
  // LLVM's lists leave out implied features, and for some CPUs these two.
  SmallVector<StringRef, 64> listed{"64bit", "cmov"};
  X86::getFeaturesForCPU(cpu, listed);
  StringMap<bool> features;
  for (StringRef feature : listed) {
    features[feature] = true;
    X86::updateImpliedFeatures(feature, /*Enabled=*/true, features);
  }
  return presentIn(features);
}

/// Whether the code generator may use `feature` for code that names no intrinsic. The others, such
/// as `rdrnd`, `rtm` and `invpcid`, are also the ones that hypervisors and microcode switch off.
bool isUsedUnasked(StringRef feature) {
  static constexpr StringLiteral families[] = {"sse", "ssse", "avx", "fma", "bmi", "cx"};
  static constexpr StringLiteral others[] = {"cmov", "sahf", "popcnt", "lzcnt",     "movbe", "f16c",
                                             "xop",  "tbm",  "gfni",   "push2pop2", "egpr",  "ppx",
                                             "ndd",  "ccmp", "nf",     "cf",        "zu"};
  return is_contained(others, feature) ||
         any_of(families, [&](StringRef family) { return feature.starts_with(family); });
}

class HostFeatures {
public:
  HostFeatures() { probed["x87"] = true; } // LLVM takes it for granted.

  bool has(StringRef feature) const { return probed.lookup(feature); }
  std::vector<std::string> all() const { return presentIn(probed); }

  /// What keeps the host from running code that was compiled for `cpu`.
  std::vector<std::string> missingFor(StringRef cpu) const {
    std::vector<std::string> features = featuresOf(cpu);
    llvm::erase_if(features,
                   [&](StringRef feature) { return has(feature) || !isUsedUnasked(feature); });
    return features;
  }

private:
  StringMap<bool> probed = sys::getHostCPUFeatures();
};

template <typename T> std::vector<uint8_t> bytesOf(const T &object) {
  std::vector<uint8_t> bytes(sizeof object);
  std::memcpy(bytes.data(), &object, sizeof object);
  return bytes;
}

passes::CpuModel makeModel(const CpuIdentity &identity, const LaterFeatures &laterFeatures) {
  return {{{"__cpu_model", bytesOf(identity)}, {"__cpu_features2", bytesOf(laterFeatures)}},
          {"__cpu_indicator_init"}};
}

CpuIdentity identify(X86::CPUKind kind) {
  // Comparing kinds lets every spelling match, such as `core-avx2` for `haswell`.
  auto namesCpu = [&](const ModelName &entry) { return X86::parseArchX86(entry.name) == kind; };
  CpuIdentity identity;
  const ModelName *type = find_if(types, namesCpu);
  if (const ModelName *subtype = find_if(subtypes, namesCpu); subtype != std::end(subtypes)) {
    identity.subtype = subtype->value;
    // Only their spelling relates the two lists: INTEL_COREI7_HASWELL is an INTEL_COREI7.
    type = find_if(types, [&](const ModelName &entry) {
      return subtype->enumerator.starts_with(entry.enumerator);
    });
  }
  if (type != std::end(types)) {
    identity.type = type->value;
    identity.vendor = type->enumerator.starts_with("AMD") ? X86::VENDOR_AMD : X86::VENDOR_INTEL;
  }
  return identity;
}

passes::CpuModel deriveModel(X86::CPUKind kind, ArrayRef<std::string> features) {
  auto has = [&](StringRef feature) { return is_contained(features, feature); };
  CpuIdentity identity = identify(kind);
  LaterFeatures laterFeatures{};
  for (const auto &[name, bit] : featureBits) {
    uint32_t &word = bit < 32 ? identity.firstFeatures : laterFeatures[bit / 32 - 1];
    if (is_contained(levels, name) ? all_of(featuresOf(name), has) : has(name))
      word |= 1U << bit % 32;
  }
  return makeModel(identity, laterFeatures);
}

Cpu describeHost(const HostFeatures &host) {
  // A name implies features, so it won't do if a hypervisor has masked some that matter.
  StringRef name = sys::getHostCPUName();
  auto runs = [&](StringRef cpu) { return host.missingFor(cpu).empty(); };
  if (X86::parseArchX86(name, /*Only64Bit=*/true) == X86::CK_None || !runs(name))
    name = *std::find_if(std::begin(levels), std::end(levels) - 1, runs);
  __builtin_cpu_init(); // In case a static constructor got here before the library's own.
  return {name.str(), host.all(), makeModel(hostIdentity, hostLaterFeatures)};
}

Error unknownCpu(StringRef name, const HostFeatures &host) {
  SmallVector<StringRef, 128> names;
  X86::fillValidCPUArchList(names, /*Only64Bit=*/true);
  llvm::erase_if(names, [&](StringRef cpu) { return !host.missingFor(cpu).empty(); });
  return createStringError("unknown CPU '" + name +
                           "'; this machine can run: " + join(names, ", "));
}

} // namespace

Expected<Cpu> selectCpu(StringRef name) {
  const HostFeatures host;
  if (name.empty())
    return describeHost(host);

  X86::CPUKind kind = X86::parseArchX86(name, /*Only64Bit=*/true);
  if (kind == X86::CK_None)
    return unknownCpu(name, host);
  if (auto missing = host.missingFor(name); !missing.empty())
    return createStringError("this machine can't run code for CPU '" + name + "': it lacks " +
                             join(missing, ", "));

  std::vector<std::string> features = featuresOf(name);
  llvm::erase_if(features, [&](StringRef feature) { return !host.has(feature); });
  passes::CpuModel model = deriveModel(kind, features);
  return Cpu{name.str(), std::move(features), std::move(model)};
}

} // namespace hone::jit
