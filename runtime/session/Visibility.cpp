#include "runtime/session/Visibility.h"

#include "clang/AST/DeclContextInternals.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Scope.h"

using namespace clang;

namespace hone::runtime {
namespace {

template <typename Declarations>
SmallVector<NamedDecl *, 1> redeclarationsAmong(Declarations &&candidates, NamedDecl &declaration) {
  return llvm::to_vector<1>(llvm::make_filter_range(candidates, [&](NamedDecl *candidate) {
    return candidate->getCanonicalDecl() == declaration.getCanonicalDecl();
  }));
}

/// `DeclContext::removeDecl` would walk all that the session has declared.
void removeFrom(DeclContext &context, NamedDecl &declaration) {
  const DeclarationName name = declaration.getDeclName();
  for (NamedDecl *found : redeclarationsAmong(context.lookup(name), declaration))
    (*context.getPrimaryContext()->getLookupPtr())[name].remove(found);
}

} // namespace

void hide(Sema &sema, NamedDecl &declaration) {
  for (DeclContext *context = declaration.getDeclContext(); !context->isFunctionOrMethod();
       context = context->getParent()) {
    if (context->isLookupContext())
      removeFrom(*context, declaration);
    if (!context->isTransparentContext() && !context->isInlineNamespace())
      break;
  }
  removeFrom(*sema.Context.getExternCContextDecl(), declaration);
  if (isa<UsingDirectiveDecl>(declaration))
    return;
  for (NamedDecl *found :
       redeclarationsAmong(sema.IdResolver.decls(declaration.getDeclName()), declaration)) {
    sema.TUScope->RemoveDecl(found);
    sema.IdResolver.RemoveDecl(found);
  }
}

void show(Sema &sema, NamedDecl &declaration) {
  DeclContext *context = declaration.getDeclContext();
  if (context->isFunctionOrMethod())
    return;
  context->makeDeclVisibleInContext(&declaration);
  if (context->getRedeclContext()->isTranslationUnit()) {
    sema.TUScope->AddDecl(&declaration);
    sema.IdResolver.AddDecl(&declaration);
  }
}

bool isInSystemHeader(const Decl &declaration) {
  // This spares loading the precompiled header's source locations.
  return declaration.isFromASTFile() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

bool isIncluded(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  return declaration.isFromASTFile() || sources.getIncludeLoc(sources.getFileID(
                                            sources.getExpansionLoc(declaration.getLocation()))) !=
                                            sources.getLocForStartOfFile(sources.getMainFileID());
}

} // namespace hone::runtime
