#include "passes/AArch64Model.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

using namespace llvm;

namespace hone::passes::aarch64 {

CpuModel deriveModel(ArrayRef<std::string> features) {
  std::vector<uint8_t> bytes(sizeof(uint64_t));
  for (const AArch64::FMVInfo &info : AArch64::getFMVInfo())
    if (info.ID && info.FeatureBit &&
        is_contained(features, AArch64::getExtensionByID(*info.ID).PosTargetFeature.drop_front()))
      bytes[*info.FeatureBit / 8] |= 1U << *info.FeatureBit % 8;
  return {{{"__aarch64_cpu_features", bytes}},
          {"__init_cpu_features_resolver", "__init_cpu_features"}};
}

std::vector<std::string> featuresOf(StringRef cpu) {
  const std::optional<AArch64::CpuInfo> info = AArch64::parseCpu(cpu);
  if (!info)
    return {};
  AArch64::ExtensionSet extensions;
  extensions.addCPUDefaults(*info);
  std::vector<StringRef> withSigns;
  extensions.toLLVMFeatureList(withSigns);
  std::vector<std::string> features;
  for (StringRef feature : withSigns)
    if (feature.consume_front("+"))
      features.emplace_back(feature);
  return features;
}

} // namespace hone::passes::aarch64
