// Lets an input define again what an earlier one did.
#pragma once

#include "runtime/session/Journal.h"
#include "runtime/session/LinkNames.h"
#include "runtime/session/TemplateUses.h"

namespace hone::runtime {

/// Sema rejects a redefinition, and its note points to the earlier one. That is then put out of the
/// way, and the input is parsed again. So the rules for what conflicts stay Sema's.
class Redefinitions {
public:
  Redefinitions(clang::Sema &sema, LinkNames &names) : sema(sema), names(names) {}

  /// Whether a note of this kind points to what its error conflicts with.
  static bool pointsToConflict(unsigned noteKind);

  /// Starts an input, which may take several parses.
  void begin() { inputs.emplace_back(); }

  /// Once a failed parse has been rolled back. Returns whether another parse may do better.
  bool makeWay(llvm::ArrayRef<clang::SourceLocation> conflicts);

  /// What has been hidden for the latest input.
  llvm::ArrayRef<clang::NamedDecl *> displaced() const { return inputs.back().hidden; }

  /// Once a parse has succeeded: chooses the symbols of what it declared. Returns the functions and
  /// variables whose definitions replace others.
  llvm::SmallVector<clang::ValueDecl *> settle(const Transaction &transaction);

  /// Brings back what the latest input displaced, once its transaction has been rolled back.
  void rollBack();

private:
  using Name = std::pair<const clang::DeclContext *, clang::DeclarationName>;
  struct Input {
    llvm::SmallVector<clang::NamedDecl *, 0> hidden;
    /// A function that loses just its body keeps its prototypes, friends and default arguments.
    llvm::SmallVector<std::pair<clang::FunctionDecl *, clang::Stmt *>, 0> bodies;
  };

  static Name nameOf(const clang::NamedDecl &declaration);
  void notePlaces(clang::NamedDecl &declaration);
  clang::NamedDecl *findAt(clang::SourceLocation place) const;
  bool removeBody(clang::NamedDecl &declaration);
  bool hideOnce(clang::NamedDecl &declaration);
  void unhide(clang::NamedDecl &declaration);
  bool nameValue(clang::ValueDecl &value);
  void nameType(clang::NamedDecl &declaration);
  void replaceInstances(clang::FunctionTemplateDecl &successor,
                        llvm::SmallVectorImpl<clang::ValueDecl *> &replacements);
  void instantiateAgain(clang::FunctionTemplateDecl &member,
                        llvm::SmallVectorImpl<clang::ValueDecl *> &replacements);

  clang::Sema &sema;
  LinkNames &names;
  std::vector<Input> inputs;
  TemplateUses templateUses;
  /// What inputs have declared. A parameter's place stands for its function.
  llvm::DenseMap<clang::SourceLocation, clang::NamedDecl *> byPlace;
  /// The functions that have had a body.
  llvm::DenseSet<const clang::FunctionDecl *> onceDefined;
  /// The hidden meanings of each name that has had one, the latest last.
  llvm::DenseMap<Name, llvm::SmallVector<clang::NamedDecl *, 0>> meanings;
};

} // namespace hone::runtime
