#include "runtime/frontend/Clang.h"

#include "runtime/frontend/Bitcode.h"

#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hone::runtime {
namespace {

/// Keeps each diagnostic both as data and as Clang would print it.
class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  DiagnosticCollector(clang::DiagnosticOptions &options, std::vector<Diagnostic> &collected)
      : printer(stream, options), collected(collected) {
    stream.enable_colors(options.ShowColors);
  }

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override {
    printer.BeginSourceFile(language, preprocessor);
  }

  void EndSourceFile() override { printer.EndSourceFile(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &original) override {
    DiagnosticConsumer::HandleDiagnostic(level, original);
    Diagnostic &result = collected.emplace_back();
    result.severity = level >= clang::DiagnosticsEngine::Error     ? HONE_SEVERITY_ERROR
                      : level == clang::DiagnosticsEngine::Warning ? HONE_SEVERITY_WARNING
                                                                   : HONE_SEVERITY_NOTE;
    SmallString<128> message;
    original.FormatDiagnostic(message);
    result.message = message.str();
    clang::PresumedLoc place;
    if (original.getLocation().isValid())
      place = original.getSourceManager().getPresumedLoc(original.getLocation());
    if (place.isValid()) {
      result.file = place.getFilename();
      result.line = place.getLine();
      result.column = place.getColumn();
    }
    printer.setPrefix(place.isValid() ? "" : "hone");
    printer.HandleDiagnostic(level, original);
    result.text = std::exchange(text, {});
  }

private:
  std::string text;
  raw_string_ostream stream{text};
  clang::TextDiagnosticPrinter printer;
  std::vector<Diagnostic> &collected;
};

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

/// Asks the driver, which knows this system's headers and defaults. Null if it refuses the flags.
std::shared_ptr<clang::CompilerInvocation>
createInvocation(const SourceFile &source, ArrayRef<std::string> flags,
                 const IntrusiveRefCntPtr<vfs::FileSystem> &files,
                 std::vector<Diagnostic> &collected) {
  SmallVector<const char *, 32> words = {HONE_CLANG_PATH, "-resource-dir", HONE_CLANG_RESOURCE_DIR,
                                         "-O2",           "-fsyntax-only", "-Qunused-arguments"};
  for (const std::string &flag : flags)
    words.push_back(flag.c_str());
  const std::string name = source.name().str();
  words.append({"-x", source.language == Language::Cxx ? "c++" : "c", name.c_str()});

  std::unique_ptr<clang::DiagnosticOptions> options = clang::CreateAndPopulateDiagOpts(words);
  DiagnosticCollector collector(*options, collected);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), *options, &collector,
                                       /*ShouldOwnClient=*/false);
  clang::ProcessWarningOptions(diagnostics, *options, *files, /*ReportDiags=*/false);

  clang::driver::Driver driver(HONE_CLANG_PATH, sys::getDefaultTargetTriple(), diagnostics, "hone",
                               files);
  driver.setCheckInputsExist(false);
  const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(words));
  if (!compilation || diagnostics.hasErrorOccurred() || compilation->getJobs().size() != 1)
    return nullptr;
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  ArrayRef<const char *> frontendWords = compilation->getJobs().begin()->getArguments();
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, frontendWords, diagnostics))
    return nullptr;
  return invocation;
}

} // namespace

ClangResult compileWithClang(const SourceFile &source, ArrayRef<std::string> flags,
                             IntrusiveRefCntPtr<vfs::FileSystem> files, bool leakMemory) {
  ClangResult result;
  auto invocation = createInvocation(source, flags, files, result.unit.diagnostics);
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
