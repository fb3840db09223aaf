#include "jit/compile/CodeGenerator.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace llvm;

namespace hone::jit {

void initializeTarget() {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  });
}

CodeGenerator::CodeGenerator(CodeGenOptLevel level) {
  const Triple triple(sys::getProcessTriple());
  std::string error;
  const Target *description = TargetRegistry::lookupTarget(triple, error);
  if (!description)
    reportFatalInternalError(Twine(error));
  TargetOptions options;
  options.UseInitArray = true;
  // Each function's attributes say which CPU it is for.
  target.reset(description->createTargetMachine(triple, "", "", options, Reloc::PIC_,
                                                CodeModel::Small, level));
}

std::string CodeGenerator::generate(Module &module) {
  if (!passes) {
    passes.emplace();
    passes->add(new TargetLibraryInfoWrapperPass(target->getTargetTriple()));
    passes->add(createTargetTransformInfoWrapperPass(target->getTargetIRAnalysis()));
    if (MCContext *context = nullptr; target->addPassesToEmitMC(*passes, context, stream))
      reportFatalInternalError("LLVM cannot emit machine code for this target");
  }
  object.clear();
  passes->run(module);
  return {object.begin(), object.end()};
}

} // namespace hone::jit
