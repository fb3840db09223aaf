#include "runtime/session/TemplateUses.h"

#include "runtime/session/Visibility.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::runtime {

class TemplateUses::Finder final : public DynamicRecursiveASTVisitor {
public:
  explicit Finder(TemplateUses &uses) : uses(uses) {}

  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *lookup) override {
    for (auto candidate = lookup->decls_begin(); candidate != lookup->decls_end(); ++candidate)
      if (!isInSystemHeader(**candidate))
        uses.candidates[candidate.getDecl()->getCanonicalDecl()].push_back(candidate);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *reference) override {
    if (auto *function = dyn_cast<FunctionDecl>(reference->getDecl());
        function && function->getPrimaryTemplate() && reference->isNonOdrUse() != NOUR_Unevaluated)
      uses.chosen.insert(function);
    return true;
  }

private:
  TemplateUses &uses;
};

void TemplateUses::add(Decl &declaration) {
  // A namespace's members come by themselves.
  if (declaration.getLangOpts().CPlusPlus && !isa<NamespaceDecl>(declaration) &&
      !isInSystemHeader(declaration))
    Finder(*this).TraverseDecl(&declaration);
}

void TemplateUses::redirect(const NamedDecl &earlier, NamedDecl &successor) {
  const auto moved = candidates.lookup(earlier.getCanonicalDecl());
  for (const UnresolvedSetIterator &candidate : moved)
    candidate.setDecl(&successor);
  if (&earlier != &successor && !moved.empty())
    candidates[successor.getCanonicalDecl()].append(moved);
}

} // namespace hone::runtime
