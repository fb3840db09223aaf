// How AArch64 programs see their CPU. This is data about a target, and works on any host.
#pragma once

#include "passes/CpuModel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace hone::passes::aarch64 {

/// What the runtime library would find on a CPU with just `features`, which are spelled as in
/// `target-features` but with no sign.
CpuModel deriveModel(llvm::ArrayRef<std::string> features);

/// Every feature of the named CPU, or none if LLVM doesn't know it.
std::vector<std::string> featuresOf(llvm::StringRef cpu);

} // namespace hone::passes::aarch64
