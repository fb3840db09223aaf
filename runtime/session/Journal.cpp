#include "runtime/session/Journal.h"

#include "runtime/session/ClangInternals.h"
#include "runtime/session/Visibility.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace hone::runtime {
namespace {

/// Tells whether a declaration is the user's, or was instantiated for something of theirs.
class UserDependence {
public:
  bool of(const Decl *declaration) {
    for (; !isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(declaration);
         declaration = cast<Decl>(declaration->getDeclContext()))
      if (visited.insert(declaration).second &&
          (!isInSystemHeader(*declaration) || of(argumentsOf(*declaration))))
        return true;
    return false;
  }

private:
  static ArrayRef<TemplateArgument> argumentsOf(const Decl &declaration) {
    if (auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&declaration))
      return record->getTemplateArgs().asArray();
    if (auto *variable = dyn_cast<VarTemplateSpecializationDecl>(&declaration))
      return variable->getTemplateArgs().asArray();
    auto *function = dyn_cast<FunctionDecl>(&declaration);
    const TemplateArgumentList *list =
        function ? function->getTemplateSpecializationArgs() : nullptr;
    return list ? list->asArray() : ArrayRef<TemplateArgument>();
  }

  bool of(ArrayRef<TemplateArgument> arguments) {
    return any_of(arguments, [&](const TemplateArgument &argument) {
      return argument.getKind() == TemplateArgument::Pack
                 ? of(argument.getPackAsArray())
                 : argument.getKind() == TemplateArgument::Type && of(argument.getAsType());
    });
  }

  bool of(QualType type) {
    if (const QualType pointee = type->getPointeeType(); !pointee.isNull())
      return of(pointee);
    if (auto *function = type->getAs<FunctionProtoType>())
      return of(function->getReturnType()) ||
             any_of(function->param_types(), [&](QualType parameter) { return of(parameter); });
    if (const ArrayType *array = type->getAsArrayTypeUnsafe())
      return of(array->getElementType());
    const TagDecl *tag = type->getAsTagDecl();
    return tag && of(tag);
  }

  llvm::SmallPtrSet<const Decl *, 16> visited;
};

/// Makes the function's next use instantiate it.
void uninstantiate(FunctionDecl &function) {
  function.setBody(nullptr);
  function.setInvalidDecl(false);
  function.setInstantiationIsPending(false);
  if (function.getTemplateSpecializationKind() != TSK_ImplicitInstantiation)
    return;
  if (MemberSpecializationInfo *member = function.getMemberSpecializationInfo())
    member->setPointOfInstantiation({});
  if (FunctionTemplateSpecializationInfo *own = function.getTemplateSpecializationInfo())
    own->setPointOfInstantiation({});
}

} // namespace

void forgetPendingVirtualTables(Sema &sema) {
  for (const auto &[record, place] : std::exchange(sema.VTableUses, {}))
    sema.VTablesUsed.erase(record->getCanonicalDecl());
}

class Journal::PreprocessorWatcher final : public PPCallbacks {
public:
  explicit PreprocessorWatcher(Journal &journal) : journal(journal) {}

  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    auto *earlier = const_cast<MacroDirective *>(directive->getPrevious());
    noteMacro(name, earlier && earlier->isDefined() ? earlier->getMacroInfo() : nullptr);
  }

  void MacroUndefined(const Token &name, const MacroDefinition &earlier,
                      const MacroDirective *) override {
    noteMacro(name, earlier.getMacroInfo());
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    journal.latest().hasIncludes = true;
  }

  void LexedFileChanged(FileID source, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      if (const OptionalFileEntryRef file = journal.sema.SourceMgr.getFileEntryRefForID(source))
        journal.latest().files.push_back(*file);
  }

private:
  void noteMacro(const Token &name, MacroInfo *earlier) {
    journal.latest().macros.emplace_back(name.getIdentifierInfo(), earlier);
  }

  Journal &journal;
};

Journal::Journal(Sema &sema) : sema(sema) {
  // This one takes what comes before any input.
  begin(sema.SourceMgr.getLocForStartOfFile(sema.SourceMgr.getMainFileID()));
  sema.Context.setASTMutationListener(this);
  sema.PP.addPPCallbacks(std::make_unique<PreprocessorWatcher>(*this));
}

void Journal::begin(SourceLocation start) { transactions.emplace_back().start = start; }

bool Journal::isWrittenInInput(const Decl &declaration) {
  const SourceLocation place = declaration.getLocation();
  return sema.CodeSynthesisContexts.empty() && place.isValid() &&
         sema.SourceMgr.isLocalSourceLocation(place) &&
         !sema.SourceMgr.isBeforeInSLocAddrSpace(place, latest().start);
}

void Journal::AddedVisibleDecl(const DeclContext *context, const Decl *added) {
  auto &declaration = const_cast<NamedDecl &>(cast<NamedDecl>(*added));
  auto *function = dyn_cast<FunctionDecl>(added);
  // Clang declares builtins and the like when it first needs them, and only once.
  const bool isClangs = added->isImplicit() && !isa<IndirectFieldDecl, UsingShadowDecl>(added) &&
                        (!function || function->getBuiltinID() || sema.getLangOpts().CPlusPlus);
  const bool isInsideClass = !context->isFileContext() && !isa<ExternCContextDecl>(context) &&
                             !added->getLexicalDeclContext()->getRedeclContext()->isFileContext();
  if (!isClangs && !isInsideClass && isWrittenInInput(*added))
    latest().declared.insert(&declaration);
}

void Journal::addSpecialization(const Decl &specialization) {
  if (UserDependence().of(&specialization))
    latest().specializations.insert(&specialization);
}

void Journal::AddedCXXTemplateSpecialization(const ClassTemplateDecl *,
                                             const ClassTemplateSpecializationDecl *added) {
  addSpecialization(*added);
}

void Journal::AddedCXXTemplateSpecialization(const VarTemplateDecl *,
                                             const VarTemplateSpecializationDecl *added) {
  addSpecialization(*added);
}

void Journal::AddedCXXTemplateSpecialization(const FunctionTemplateDecl *,
                                             const FunctionDecl *added) {
  addSpecialization(*added);
}

void Journal::CompletedTagDefinition(const TagDecl *tag) {
  auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(tag);
  if (specialization && specialization->isExplicitSpecialization() && isWrittenInInput(*tag))
    latest().specializedClasses.push_back(const_cast<CXXRecordDecl *>(cast<CXXRecordDecl>(tag)));
  else if (!tag->getParentFunctionOrMethod())
    noteGrowth(*tag);
}

void Journal::DeducedReturnType(const FunctionDecl *function, QualType) { noteGrowth(*function); }

/// Notes that an instantiation has added to what a declaration offers its users.
void Journal::noteGrowth(const Decl &declaration) {
  Transaction &transaction = latest();
  if (transaction.specializations.empty() || sema.CodeSynthesisContexts.empty())
    return;
  for (const Decl *part = &declaration; !isa<TranslationUnitDecl>(part);
       part = cast<Decl>(part->getDeclContext()))
    if (transaction.specializations.contains(part))
      return;
  if (UserDependence().of(&declaration))
    transaction.specializations.clear();
}

void Journal::FunctionDefinitionInstantiated(const FunctionDecl *function) {
  latest().instantiated.push_back(const_cast<FunctionDecl *>(function));
}

void Journal::noteError() {
  for (const Sema::CodeSynthesisContext &context : sema.CodeSynthesisContexts)
    if (context.Kind == Sema::CodeSynthesisContext::TemplateInstantiation)
      latest().failed.insert(context.Entity);
}

void Journal::rollBack() {
  // Showing a declaration again adds to the record.
  Transaction transaction = std::exchange(latest(), {});
  for (NamedDecl *declaration : reverse(transaction.declared))
    withdraw(*declaration);
  rollBackTemplates(transaction);
  rollBackPreprocessor(transaction);
  transactions.pop_back();
}

void Journal::withdraw(NamedDecl &declaration) {
  auto *previous = cast_if_present<NamedDecl>(declaration.getPreviousDecl());
  // Opening a namespace again changes nothing.
  if (previous && isa<NamespaceDecl>(declaration))
    return;
  hide(sema, declaration);
  if (!previous)
    return;
  dropRedeclaration(declaration);
  show(sema, *previous);
}

void Journal::rollBackTemplates(Transaction &transaction) {
  for (const auto &[declaration, place] : std::exchange(sema.PendingInstantiations, {}))
    if (auto *function = dyn_cast<FunctionDecl>(declaration); function && !function->hasBody())
      uninstantiate(*function);
  sema.PendingLocalImplicitInstantiations.clear();
  forgetPendingVirtualTables(sema);

  // A body that was made after an error may be incomplete. A deduced type may be local to its body.
  for (FunctionDecl *function : transaction.instantiated)
    if (!function->getDeclaredReturnType()->getContainedDeducedType() ||
        transaction.failed.contains(function))
      uninstantiate(*function);

  llvm::DenseSet<const Decl *> &unwanted = transaction.specializations;
  for (const CXXRecordDecl *record : transaction.specializedClasses)
    unwanted.insert(record->getCanonicalDecl());
  for (const Decl *failed : transaction.failed)
    if (isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(failed))
      unwanted.insert(failed->getCanonicalDecl());
  dropSpecializations(unwanted);
  forgetSatisfiedConstraints(sema);
}

void Journal::rollBackPreprocessor(const Transaction &transaction) {
  Preprocessor &preprocessor = sema.PP;
  for (const auto &[name, earlier] : reverse(transaction.macros)) {
    if (earlier)
      preprocessor.appendDefMacroDirective(name, earlier);
    else
      preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                  UndefMacroDirective(transaction.start));
  }
  if (transaction.hasIncludes)
    forgetFiles(preprocessor, transaction.files);
}

} // namespace hone::runtime
