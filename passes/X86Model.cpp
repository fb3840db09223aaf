#include "passes/X86Model.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <cstring>

using namespace llvm;

namespace hone::passes::x86 {
namespace {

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

template <typename T> std::vector<uint8_t> bytesOf(const T &object) {
  std::vector<uint8_t> bytes(sizeof object);
  std::memcpy(bytes.data(), &object, sizeof object);
  return bytes;
}

CpuIdentity identify(X86::CPUKind kind) {
  // Comparing kinds lets every spelling match, such as `core-avx2` for `haswell`.
  auto namesCpu = [&](const ModelName &entry) { return X86::parseArchX86(entry.name) == kind; };
  CpuIdentity identity{.vendor = X86::VENDOR_OTHER};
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

} // namespace

CpuModel makeModel(const CpuIdentity &identity, const LaterFeatures &laterFeatures) {
  return {{{"__cpu_model", bytesOf(identity)}, {"__cpu_features2", bytesOf(laterFeatures)}},
          {"__cpu_indicator_init"}};
}

CpuModel deriveModel(StringRef cpu, ArrayRef<std::string> features) {
  auto has = [&](StringRef feature) { return is_contained(features, feature); };
  CpuIdentity identity = cpu.empty() ? CpuIdentity() : identify(X86::parseArchX86(cpu));
  LaterFeatures laterFeatures{};
  for (const auto &[name, bit] : featureBits) {
    uint32_t &word = bit < 32 ? identity.firstFeatures : laterFeatures[bit / 32 - 1];
    if (is_contained(levels, name) ? all_of(featuresOf(name), has) : has(name))
      word |= 1U << bit % 32;
  }
  return makeModel(identity, laterFeatures);
}

bool isCpuName(StringRef name) {
  return X86::parseArchX86(name, /*Only64Bit=*/true) != X86::CK_None;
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

std::vector<std::string> presentIn(const StringMap<bool> &features) {
  std::vector<std::string> present;
  for (const auto &[feature, isPresent] : features)
    if (isPresent)
      present.emplace_back(feature);
  llvm::sort(present);
  return present;
}

} // namespace hone::passes::x86
