// Records what each input does to Clang's state, so that it can be taken back.
#pragma once

#include "clang/AST/ASTMutationListener.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace hone::runtime {

/// The effects of one input.
struct Transaction {
  /// The source that the input has, or includes, lies from here on.
  clang::SourceLocation start;
  /// At namespace scope, and members that are defined there.
  llvm::SmallSetVector<clang::NamedDecl *, 2> declared;
  /// Those that it spells out for a template.
  llvm::SmallVector<clang::CXXRecordDecl *, 0> specializedClasses;

  /// The specializations that depend on the user's types, and so on what has been said about those.
  /// One that an older type may have come to rely on isn't listed.
  llvm::DenseSet<const clang::Decl *> specializations;
  /// The functions that it has instantiated, and whose code hasn't been generated.
  llvm::SmallVector<clang::FunctionDecl *, 0> instantiated;
  /// What was being instantiated when there was an error.
  llvm::SmallSetVector<clang::Decl *, 2> failed;

  /// With what each meant before, which may be null.
  llvm::SmallVector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>, 0> macros;
  llvm::SmallVector<clang::FileEntryRef, 0> files;
  bool hasIncludes = false;
};

/// Leaves the virtual tables that Sema means to define for their next use.
void forgetPendingVirtualTables(clang::Sema &sema);

class Journal final : clang::ASTMutationListener {
public:
  explicit Journal(clang::Sema &sema);

  /// Starts to record an input, whose text begins at `start`.
  void begin(clang::SourceLocation start);
  Transaction &latest() { return transactions.back(); }
  /// Call it as each error is reported.
  void noteError();
  /// Takes back the latest transaction.
  void rollBack();

private:
  class PreprocessorWatcher;

  void AddedVisibleDecl(const clang::DeclContext *context, const clang::Decl *added) override;
  void AddedCXXTemplateSpecialization(const clang::ClassTemplateDecl *,
                                      const clang::ClassTemplateSpecializationDecl *added) override;
  void AddedCXXTemplateSpecialization(const clang::VarTemplateDecl *,
                                      const clang::VarTemplateSpecializationDecl *added) override;
  void AddedCXXTemplateSpecialization(const clang::FunctionTemplateDecl *,
                                      const clang::FunctionDecl *added) override;
  void CompletedTagDefinition(const clang::TagDecl *tag) override;
  void DeducedReturnType(const clang::FunctionDecl *function, clang::QualType) override;
  void FunctionDefinitionInstantiated(const clang::FunctionDecl *function) override;

  bool isWrittenInInput(const clang::Decl &declaration);
  void addSpecialization(const clang::Decl &specialization);
  void noteGrowth(const clang::Decl &declaration);
  void withdraw(clang::NamedDecl &declaration);
  void rollBackTemplates(Transaction &transaction);
  void rollBackPreprocessor(const Transaction &transaction);

  clang::Sema &sema;
  std::deque<Transaction> transactions;
};

} // namespace hone::runtime
