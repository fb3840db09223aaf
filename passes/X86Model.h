// How x86 programs see their CPU. This is data about a target, and works on any host.
#pragma once

#include "passes/CpuModel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <array>

namespace hone::passes::x86 {

/// The levels of the psABI, best first.
inline constexpr llvm::StringLiteral levels[] = {"x86-64-v4", "x86-64-v3", "x86-64-v2", "x86-64"};

/// The layout of `__cpu_model`, which libgcc and compiler-rt share.
struct CpuIdentity {
  uint32_t vendor = 0;
  uint32_t type = 0;
  uint32_t subtype = 0;
  uint32_t firstFeatures = 0;
};

/// The layout of `__cpu_features2`.
using LaterFeatures = std::array<uint32_t, 3>;

CpuModel makeModel(const CpuIdentity &identity, const LaterFeatures &laterFeatures);

/// What the runtime library would find on `cpu` if it had just `features`. With no name for the
/// CPU, only the features' bits are set.
CpuModel deriveModel(llvm::StringRef cpu, llvm::ArrayRef<std::string> features);

bool isCpuName(llvm::StringRef name);

/// Every feature of the named CPU, sorted.
std::vector<std::string> featuresOf(llvm::StringRef cpu);

/// The features that are true in the map, sorted.
std::vector<std::string> presentIn(const llvm::StringMap<bool> &features);

} // namespace hone::passes::x86
