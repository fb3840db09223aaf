#include "jit/Cpu.h"

#include "passes/X86Model.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

// This process's own copies, from the library that a native link would use. Its opinion of a CPU
// can differ from LLVM's, and it is the one that native programs act on.
extern const hone::passes::x86::CpuIdentity hostIdentity asm("__cpu_model");
extern const hone::passes::x86::LaterFeatures hostLaterFeatures asm("__cpu_features2");

namespace hone::jit {
namespace {

using namespace passes::x86;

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

Cpu describeHost(const HostFeatures &host) {
  // A name implies features, so it won't do if a hypervisor has masked some that matter.
  StringRef name = sys::getHostCPUName();
  auto runs = [&](StringRef cpu) { return host.missingFor(cpu).empty(); };
  if (!isCpuName(name) || !runs(name))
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

  if (!isCpuName(name))
    return unknownCpu(name, host);
  if (auto missing = host.missingFor(name); !missing.empty())
    return createStringError("this machine can't run code for CPU '" + name + "': it lacks " +
                             join(missing, ", "));

  std::vector<std::string> features = featuresOf(name);
  llvm::erase_if(features, [&](StringRef feature) { return !host.has(feature); });
  passes::CpuModel model = deriveModel(name, features);
  return Cpu{name.str(), std::move(features), std::move(model)};
}

} // namespace hone::jit
