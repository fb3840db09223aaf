// Finds the functions that the user's templates will call once they are instantiated.
#pragma once

#include "clang/AST/UnresolvedSet.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace hone::runtime {

/// A template keeps the candidates that lookup found where it was written, hidden since or not.
class TemplateUses {
public:
  void add(clang::Decl &declaration);

  /// Makes `successor` a candidate wherever `earlier` was one when it was last visible. Passing
  /// `earlier` as both takes that back.
  void redirect(const clang::NamedDecl &earlier, clang::NamedDecl &successor);

  /// Whether a call has chosen this instance, though perhaps from code that is yet to be made.
  bool isChosen(const clang::FunctionDecl &instance) const { return chosen.contains(&instance); }

private:
  class Finder;

  /// By canonical declaration.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<clang::UnresolvedSetIterator, 1>>
      candidates;
  llvm::DenseSet<const clang::FunctionDecl *> chosen;
};

} // namespace hone::runtime
