#include "runtime/frontend/Clang.h"

#include "runtime/frontend/Bitcode.h"
#include "runtime/frontend/DiagnosticCollector.h"
#include "runtime/frontend/Invocation.h"

#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace hone::runtime {
namespace {

class TimeMacroWatcher : public clang::PPCallbacks {
public:
  explicit TimeMacroWatcher(bool &expanded) : expanded(expanded) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *) override {
    if (definition.getMacroInfo()->isBuiltinMacro())
      expanded |= is_contained<StringRef>({"__TIME__", "__DATE__", "__TIMESTAMP__"},
                                          name.getIdentifierInfo()->getName());
  }

private:
  bool &expanded;
};

/// Clang's own actions go on to set up a target machine and a pass pipeline, even to run nothing.
class GenerateBitcode : public clang::ASTFrontendAction {
public:
  GenerateBitcode(LLVMContext &context, ClangResult &result) : context(context), result(result) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef file) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<TimeMacroWatcher>(result.dependsOnTime));
    auto consumer = clang::CreateLLVMCodeGen(compiler, file, context);
    generator = consumer.get();
    return consumer;
  }

  void EndSourceFileAction() override {
    const Module *module = generator ? generator->GetModule() : nullptr;
    const clang::CompilerInstance &compiler = getCompilerInstance();
    if (module && !compiler.getDiagnostics().hasErrorOccurred())
      result.unit.bitcode = writeBitcode(*module);
    // Clang destroys the generator even when it is told to free nothing.
    if (compiler.getFrontendOpts().DisableFree)
      BuryPointer(getCompilerInstance().takeASTConsumer());
  }

  LLVMContext &context;
  ClangResult &result;
  clang::CodeGenerator *generator = nullptr;
};

} // namespace

ClangResult compileWithClang(const SourceFile &source, ArrayRef<std::string> flags,
                             IntrusiveRefCntPtr<vfs::FileSystem> files, bool leakMemory) {
  ClangResult result;
  auto invocation =
      createInvocation(source.name(), source.language, flags, files, result.unit.diagnostics);
  if (!invocation)
    return result;
  invocation->getFrontendOpts().DisableFree = leakMemory;
  invocation->getCodeGenOpts().DisableFree = leakMemory;
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  invocation->getPreprocessorOpts().addRemappedFile(
      source.name(), MemoryBuffer::getMemBuffer(source.contents->getMemBufferRef()).release());

  auto context = std::make_unique<LLVMContext>();
  DiagnosticCollector collector(invocation->getDiagnosticOpts(), result.unit.diagnostics);
  auto compiler = std::make_unique<clang::CompilerInstance>(invocation);
  compiler->setVerboseOutputStream(std::make_unique<raw_null_ostream>());
  compiler->createVirtualFileSystem(std::move(files), &collector);
  compiler->createDiagnostics(&collector, /*ShouldOwnClient=*/false);
  compiler->createFileManager();
  // Seen before it is remapped, a real file keeps its date for __TIMESTAMP__.
  std::ignore = compiler->getFileManager().getOptionalFileRef(source.name());

  GenerateBitcode action(*context, result);
  if (!compiler->ExecuteAction(action))
    result.unit.bitcode = nullptr;
  if (leakMemory) {
    BuryPointer(std::move(compiler));
    BuryPointer(std::move(context));
  }
  return result;
}

} // namespace hone::runtime
