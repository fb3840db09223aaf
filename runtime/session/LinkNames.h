// Keeps apart the things that a session has called by one name.
#pragma once

#include "clang/AST/GlobalDecl.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/StringMap.h"

namespace hone::runtime {

/// Each symbol that a function or variable gives rise to: a constructor has two.
llvm::SmallVector<clang::GlobalDecl, 3> variantsOf(const clang::ValueDecl &declaration);

/// Clang's code generator knows everything by its mangled name. So each new meaning of a name gets
/// a mangled name of its own, and so do the lambdas and instantiations that involve it. A table
/// then says which symbol of the program it stands for.
class LinkNames {
public:
  using Names = llvm::SmallVector<std::string, 1>;

  explicit LinkNames(clang::ASTContext &context) : mangler(context.createMangleContext()) {}

  /// The symbol that Clang's name stands for.
  llvm::StringRef resolve(llvm::StringRef mangled) const;
  /// Those of each variant.
  Names symbolsOf(const clang::ValueDecl &declaration) const;

  /// For a type or a template.
  void distinguish(clang::NamedDecl &declaration);
  /// For a function or a variable, which is to stand for `symbols`.
  void distinguish(clang::ValueDecl &declaration, const Names &symbols);
  /// The same, with symbols that nothing else has.
  void isolate(clang::ValueDecl &declaration);
  /// For one that has a name of its own already.
  void bind(const clang::ValueDecl &declaration, const Names &symbols);

private:
  std::string mangle(clang::GlobalDecl variant) const;

  std::unique_ptr<clang::MangleContext> mangler;
  llvm::StringMap<std::string> symbols;
  unsigned count = 0;
};

} // namespace hone::runtime
