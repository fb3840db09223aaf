// Adds hone's part to Clang's pipeline.
#include "passes/Prepare.h"
#include "passes/native/Embed.h"
#include "passes/native/Format.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;

namespace hone::passes {
namespace {

/// The agent is installed beside this plugin.
std::string findAgent() {
  Dl_info self;
  dladdr(reinterpret_cast<void *>(findAgent), &self);
  SmallString<128> path;
  if (sys::fs::real_path(sys::path::parent_path(self.dli_fname), path))
    return native::agentLibrary;
  sys::path::append(path, native::agentLibrary);
  return std::string(path);
}

struct MaskShiftsPass : PassInfoMixin<MaskShiftsPass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    maskShifts(function);
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};

void registerPass(PassBuilder &builder) {
  // Later, LLVM would already have relied on the amounts being in range.
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel level) {
    if (level != OptimizationLevel::O0)
      passes.addPass(createModuleToFunctionPassAdaptor(MaskShiftsPass()));
  });
  // By this point it has inlined and simplified, and has yet to do anything for a particular CPU.
  builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, ThinOrFullLTOPhase phase) {
        if (level != OptimizationLevel::O0 && phase == ThinOrFullLTOPhase::None)
          passes.addPass(EmbedPass(findAgent()));
      });
}

} // namespace
} // namespace hone::passes

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hone-cc", LLVM_VERSION_STRING, hone::passes::registerPass};
}
