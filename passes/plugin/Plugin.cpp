// Registers hone's passes with opt.
#include "passes/SimplifyValues.h"
#include "passes/plugin/FoldEstimatePrinter.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace hone::passes {
namespace {

bool addModulePass(StringRef name, ModulePassManager &passes,
                   ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "hone-simplify-values")
    passes.addPass(SimplifyValuesPass());
  else if (name == "print<hone-fold-estimate>")
    passes.addPass(FoldEstimatePrinterPass());
  else
    return false;
  return true;
}

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(addModulePass);
}

} // namespace
} // namespace hone::passes

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "hone", LLVM_VERSION_STRING, hone::passes::registerPasses};
}
