// Clang's `Interpreter` drives the same parser, but decides for itself what a failed input leaves
// behind and when code is generated, and a session needs a say in both.

#include "runtime/session/IncrementalCompiler.h"

#include "runtime/frontend/Bitcode.h"
#include "runtime/frontend/DiagnosticCollector.h"
#include "runtime/frontend/Invocation.h"
#include "runtime/session/ClangInternals.h"
#include "runtime/session/Completion.h"
#include "runtime/session/Emitter.h"
#include "runtime/session/Entry.h"
#include "runtime/session/InputParser.h"
#include "runtime/session/Redefinitions.h"
#include "runtime/session/StandardHeader.h"
#include "runtime/session/Unfinished.h"
#include "runtime/session/Visibility.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace hone::runtime {

char IncompleteInput::ID = 0;

namespace {

constexpr llvm::StringLiteral mainFile = "<session>";

/// A mistake has to show itself, where `-O2` would take it for something that can't happen.
constexpr const char *sessionFlags[] = {"-fno-delete-null-pointer-checks",
                                        "-fno-finite-loops",
                                        "-fno-optimize-sibling-calls",
                                        "-fstack-clash-protection",
                                        "-fsanitize=integer-divide-by-zero,return,unreachable",
                                        "-fsanitize-trap=all",
                                        "-fno-sanitize-ignorelist",
                                        "-fno-discard-value-names",
                                        "-ferror-limit=0"};

/// What the errors of one parse say about how to go on.
struct Verdict {
  enum class Ending { Elsewhere, TooSoon, WithoutSemicolon };
  /// Whether the first error is that the text ended.
  Ending ending = Ending::Elsewhere;
  SmallVector<SourceLocation> conflicts;
};

Verdict::Ending classifyEnding(const clang::Diagnostic &error) {
  const unsigned kind = error.getID();
  if (kind != diag::err_expected && kind != diag::err_expected_after &&
      kind != diag::err_expected_either && kind != diag::err_expected_namespace_name &&
      (kind < diag::DIAG_START_PARSE || kind >= diag::DIAG_START_AST))
    return Verdict::Ending::Elsewhere;
  return any_of(error.getFixItHints(),
                [](const FixItHint &hint) { return hint.CodeToInsert == ";"; })
             ? Verdict::Ending::WithoutSemicolon
             : Verdict::Ending::TooSoon;
}

/// Whether `text` is the head of a class or an enumeration, whose body may be on the next line.
bool isTagHead(StringRef text) {
  return text.find_first_of("{=(") == StringRef::npos &&
         llvm::is_contained<StringRef>({"struct", "class", "union", "enum", "template", "typedef"},
                                       text.take_while(llvm::isAlpha));
}

/// Its definition, if it is a function or variable that has code or storage.
ValueDecl *emittedDefinition(Decl &declaration) {
  if (declaration.isTemplated())
    return nullptr;
  if (auto *variable = dyn_cast<VarDecl>(&declaration))
    return variable->getDefinition();
  auto *function = dyn_cast<FunctionDecl>(&declaration);
  function = function ? function->getDefinition() : nullptr;
  return function && function->getBody() && !function->isImmediateFunction() ? function : nullptr;
}

class ClangSession final : public IncrementalCompiler, DiagnosticCollector, ASTFrontendAction {
public:
  ClangSession(std::shared_ptr<CompilerInvocation> invocation, Program program,
               std::vector<Diagnostic> &diagnostics)
      : DiagnosticCollector(invocation->getDiagnosticOpts(), diagnostics),
        program(std::move(program)), diagnostics(diagnostics), compiler(std::move(invocation)) {}

  ~ClangSession() override {
    parser.reset();
    if (compiler.hasSema())
      ASTFrontendAction::EndSourceFile();
  }

  bool start() {
    compiler.getPreprocessorOpts().addRemappedFile(mainFile,
                                                   llvm::MemoryBuffer::getMemBuffer("").release());
    compiler.createVirtualFileSystem(llvm::vfs::getRealFileSystem(), this);
    compiler.createDiagnostics(this, /*ShouldOwnClient=*/false);
    if (!compiler.createTarget() ||
        !ASTFrontendAction::BeginSourceFile(compiler, compiler.getFrontendOpts().Inputs.front()))
      return false;
    compiler.createSema(TU_Complete, nullptr);
    names.emplace(sema().Context);
    journal.emplace(sema());
    redefinitions.emplace(sema(), *names);
    parser.emplace(sema());
    // The header's classes need their virtual functions only once an input uses them.
    sema().LoadExternalVTableUses();
    forgetPendingVirtualTables(sema());
    return !hasErrors();
  }

  Expected<CompiledInput> compile(Kind kind, StringRef name, StringRef text) override {
    Expected<InputParser::Result> parsed = parse(kind, name, text.str());
    if (!parsed)
      return parsed.takeError();
    const SmallVector<ValueDecl *> own =
        findOwnDefinitions(redefinitions->settle(journal->latest()));
    sema().ActOnEndOfTranslationUnitFragment(TUFragmentKind::Normal);

    std::vector<std::unique_ptr<llvm::Module>> modules;
    Trimmer trimmer(*names, program.strengthOf);
    const auto helpers =
        parsed->printer ? parsed->printer->helpers() : SmallVector<FunctionDecl *>();
    if (!hasErrors())
      modules = emitter->emit(sema(), {name, own, helpers}, trimmer,
                              [&] { journal->latest().instantiated.clear(); });
    if (hasErrors()) {
      undo();
      return firstError();
    }

    CompiledInput compiled;
    // A later module has what an earlier one was found to need.
    for (const auto &[index, module] : enumerate(reverse(modules)))
      addUnit(*module, index + 1 == modules.size() ? name.str() : (name + "." + Twine(index)).str(),
              compiled);
    const Transaction &transaction = journal->latest();
    compiled.declares = !transaction.declared.empty() || !transaction.macros.empty() ||
                        !transaction.specializedClasses.empty() || transaction.hasIncludes;
    if (!parsed->type.isNull())
      compiled.type = describeType(parsed->type, sema().Context);
    if (parsed->printer)
      compiled.print = [this, printer = *parsed->printer](const void *value) {
        return printer.print(value, [&](const FunctionDecl &helper) {
          return program.addressOf(emitter->symbolOf(helper));
        });
      };
    return compiled;
  }

  void undo() override {
    rollBackParse();
    redefinitions->rollBack();
  }

  Expected<std::string> typeOf(StringRef expression) override {
    Expected<InputParser::Result> parsed = parse(Kind::Silent, "<expression>", expression.str());
    if (!parsed)
      return parsed.takeError();
    const QualType type = parsed->type;
    const std::string description = type.isNull() ? "" : describeType(type, sema().Context);
    undo();
    if (type.isNull())
      return createStringError("'" + expression + "' is not an expression");
    return description;
  }

  std::vector<std::string> complete(StringRef text) override {
    // The type may be one that only this parse has instantiated, so it is undone last.
    bool isParsed = false;
    journal->begin(
        sema().SourceMgr.getLocForStartOfFile(addSource(Kind::Silent, "<completion>", "")));
    std::vector<std::string> completions = findCompletions(sema(), text, [&](StringRef expression) {
      const auto parsed = expectedToOptional(parse(Kind::Silent, "<expression>", expression.str()));
      isParsed = parsed.has_value();
      return parsed ? parsed->type : QualType();
    });
    if (isParsed)
      undo();
    rollBackParse();
    return completions;
  }

private:
  Sema &sema() const { return compiler.getSema(); }
  bool hasErrors() const { return compiler.getDiagnostics().hasErrorOccurred(); }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    auto consumer = std::make_unique<Emitter>(compiler);
    emitter = consumer.get();
    return consumer;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (parser && parser->forgives(diagnostic))
      return;
    if (parser && level >= DiagnosticsEngine::Error) {
      journal->noteError();
      if (!getNumErrors() && parser->isAtEnd())
        verdict.ending = classifyEnding(diagnostic);
    }
    if (level != DiagnosticsEngine::Note)
      isAfterError = level >= DiagnosticsEngine::Error;
    else if (isAfterError && Redefinitions::pointsToConflict(diagnostic.getID()))
      verdict.conflicts.push_back(diagnostic.getLocation());
    DiagnosticCollector::HandleDiagnostic(level, diagnostic);

    // That each input is included from the main file is no news to the user.
    std::string &text = diagnostics.back().text;
    if (const size_t at = text.find(("In file included from " + mainFile).str()); at != text.npos)
      text.erase(at, text.find('\n', at) + 1 - at);
  }

  Error firstError() const {
    return createStringError(
        describeFirstError(diagnostics, mainFile).value_or("it doesn't compile"));
  }

  FileID addSource(Kind kind, StringRef name, StringRef text) {
    SourceManager &sources = sema().SourceMgr;
    // Clang can order two places only if something includes them both.
    const SourceLocation includer = sources.getLocForStartOfFile(sources.getMainFileID());
    const FileEntryRef file = createFileEntry(compiler.getFileManager(), name, text.size());
    // `#include` expects its own file to have this.
    sema().PP.getHeaderSearchInfo().getFileInfo(file);
    sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(text, name));
    return sources.createFileID(file, includer,
                                kind == Kind::Prelude ? SrcMgr::C_System : SrcMgr::C_User);
  }

  void rollBackParse() {
    journal->rollBack();
    emitter->discard();
    compiler.getDiagnostics().Reset(/*soft=*/true);
    DiagnosticCollector::clear();
  }

  /// Parses until no earlier definition is in the way. Unless that succeeds, it leaves no trace but
  /// for its diagnostics, its verdict, and the offset of its last declaration.
  std::optional<InputParser::Result> parseOver(Kind kind, StringRef name, StringRef text) {
    using Goal = InputParser::Goal;
    const Goal goal = kind == Kind::Input    ? Goal::Print
                      : kind == Kind::Silent ? Goal::Evaluate
                                             : Goal::File;
    const size_t earlierDiagnostics = diagnostics.size();
    redefinitions->begin();
    do {
      diagnostics.resize(earlierDiagnostics);
      verdict = {};
      const FileID source = addSource(kind, name, text);
      journal->begin(sema().SourceMgr.getLocForStartOfFile(source));
      InputParser::Result result = parser->parse(source, goal, redefinitions->displaced());
      if (!hasErrors())
        return result;
      const auto [file, offset] =
          sema().SourceMgr.getDecomposedExpansionLoc(result.lastDeclaration);
      lastDeclaration = file == source ? offset : text.size();
      rollBackParse();
    } while (redefinitions->makeWay(verdict.conflicts));
    redefinitions->rollBack();
    return std::nullopt;
  }

  Expected<InputParser::Result> parse(Kind kind, StringRef name, const std::string &text) {
    const bool isTyped = kind == Kind::Input || kind == Kind::Silent;
    if (const auto open = isTyped ? findUnfinished(text, sema().getLangOpts()) : std::nullopt)
      return llvm::make_error<IncompleteInput>(name + ": the input ends inside " + *open);
    if (auto result = parseOver(kind, name, text))
      return std::move(*result);

    if (!isTyped)
      return firstError();

    using Ending = Verdict::Ending;
    const StringRef tail = StringRef(text).substr(lastDeclaration);
    const Ending ending =
        isTagHead(tail) && verdict.ending != Ending::Elsewhere ? Ending::TooSoon : verdict.ending;
    std::vector<Diagnostic> original = std::exchange(diagnostics, {});
    // `double(n)` would declare `n` if a semicolon followed.
    if (tail.contains('(') && !tail.contains(';'))
      if (auto result =
              parseOver(kind, name, text.substr(0, lastDeclaration) + "(" + tail.str() + "\n)"))
        return std::move(*result);
    diagnostics.clear();
    if (ending == Ending::WithoutSemicolon) {
      if (auto result = parseOver(kind, name, text + "\n;"))
        return std::move(*result);
      if (verdict.ending == Ending::Elsewhere)
        return firstError();
    }
    diagnostics = std::move(original);
    if (ending == Ending::Elsewhere)
      return firstError();
    return llvm::make_error<IncompleteInput>(toString(firstError()));
  }

  /// What the user spelled out is emitted at once, even if it is inline or static. So is a header's
  /// static variable, whose initializer each later use would otherwise run again.
  SmallVector<ValueDecl *> findOwnDefinitions(ArrayRef<ValueDecl *> replacements) {
    llvm::SmallSetVector<ValueDecl *, 4> own;
    auto add = [&](Decl *declaration) {
      if (ValueDecl *definition = emittedDefinition(*declaration))
        own.insert(definition);
    };
    const Transaction &transaction = journal->latest();
    for (NamedDecl *declaration : transaction.declared) {
      if (auto *binding = dyn_cast<BindingDecl>(declaration))
        add(binding->getDecomposedDecl());
      if (!isInSystemHeader(*declaration) && emittedDefinition(*declaration) == declaration &&
          !declaration->getLexicalDeclContext()->isRecord() &&
          (!isIncluded(*declaration) ||
           (isa<VarDecl>(declaration) && !declaration->isExternallyVisible())))
        add(declaration);
    }
    for (const CXXRecordDecl *record : transaction.specializedClasses)
      for (CXXMethodDecl *method : record->methods())
        if (method->isUserProvided() && !isInSystemHeader(*record))
          add(method);
    for (ValueDecl *replacement : replacements)
      add(replacement);
    return to_vector(own);
  }

  static void addUnit(llvm::Module &module, const std::string &name, CompiledInput &compiled) {
    explainTraps(module);
    if (createEntry(module, name))
      compiled.entries.push_back(name);
    if (const std::string handle = name + ".hone.handle"; createDestructorHandle(module, handle))
      compiled.destructorHandles.push_back(handle);
    removeUnused(module);
    if (!module.global_values().empty() || !module.getModuleInlineAsm().empty())
      compiled.units.push_back(writeBitcode(module));
  }

  const Program program;
  std::vector<Diagnostic> &diagnostics;
  CompilerInstance compiler;
  Emitter *emitter = nullptr;
  std::optional<LinkNames> names;
  std::optional<Journal> journal;
  std::optional<Redefinitions> redefinitions;
  std::optional<InputParser> parser;

  Verdict verdict;
  size_t lastDeclaration = 0;
  bool isAfterError = false;
};

} // namespace

Expected<std::unique_ptr<IncrementalCompiler>>
IncrementalCompiler::create(Language language, ArrayRef<std::string> userFlags, Program program,
                            std::vector<Diagnostic> &diagnostics) {
  std::vector<std::string> flags(std::begin(sessionFlags), std::end(sessionFlags));
  llvm::append_range(flags, userFlags);
  const std::shared_ptr<CompilerInvocation> invocation =
      createInvocation(mainFile, language, flags, llvm::vfs::getRealFileSystem(), diagnostics);
  if (!invocation)
    return createStringError(
        describeFirstError(diagnostics, mainFile).value_or("the flags are refused"));
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  // An alias would tie one function to another's first definition.
  invocation->getCodeGenOpts().CXXCtorDtorAliases = false;
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;

  // Clang refuses the header if the flags don't suit it, or if a file that it holds has changed.
  if (const std::string header = language == Language::Cxx ? findStandardHeader(userFlags) : "";
      !header.empty()) {
    auto withHeader = std::make_shared<CompilerInvocation>(*invocation);
    withHeader->getPreprocessorOpts().ImplicitPCHInclude = header;
    withHeader->getHeaderSearchOpts().ModulesValidateSystemHeaders = true;
    const size_t earlierDiagnostics = diagnostics.size();
    if (auto session = std::make_unique<ClangSession>(withHeader, program, diagnostics);
        session->start())
      return session;
    diagnostics.resize(earlierDiagnostics);
  }
  auto session = std::make_unique<ClangSession>(invocation, std::move(program), diagnostics);
  if (!session->start())
    return createStringError(
        describeFirstError(diagnostics, mainFile).value_or("Clang can't start"));
  return session;
}

} // namespace hone::runtime
