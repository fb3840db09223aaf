#include "runtime/frontend/Invocation.h"

#include "runtime/frontend/DiagnosticCollector.h"

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hone::runtime {

std::shared_ptr<clang::CompilerInvocation>
createInvocation(StringRef file, Language language, ArrayRef<std::string> flags,
                 const IntrusiveRefCntPtr<vfs::FileSystem> &files,
                 std::vector<Diagnostic> &collected) {
  SmallVector<const char *, 32> words = {HONE_CLANG_PATH, "-resource-dir", HONE_CLANG_RESOURCE_DIR,
                                         "-O2",           "-fsyntax-only", "-Qunused-arguments"};
  for (const std::string &flag : flags)
    words.push_back(flag.c_str());
  const std::string name = file.str();
  words.append({"-x", language == Language::Cxx ? "c++" : "c", name.c_str()});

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
  // The source's text must stay out of the IR, and so out of the cache.
  invocation->getCodeGenOpts().EmbedSource = false;
  // Each function's object describes every type that it can reach, and methods reach most of them.
  invocation->getCodeGenOpts().DebugOmitUnreferencedMethods = true;
  return invocation;
}

} // namespace hone::runtime
