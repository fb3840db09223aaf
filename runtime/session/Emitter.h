// Generates the IR for each input.
#pragma once

#include "runtime/session/Trimmer.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/LLVMContext.h"

namespace hone::runtime {

/// Holds back what Sema produces until the input is known to be sound, so that the code generator
/// never sees, or remembers, anything of one that isn't.
class Emitter final : public clang::ASTConsumer {
public:
  explicit Emitter(const clang::CompilerInstance &compiler);

  struct Request {
    /// Of the input.
    llvm::StringRef name;
    /// The definitions that the input makes in its own right, which replace any others.
    llvm::ArrayRef<clang::ValueDecl *> own;
    /// Functions to define even though no code calls them.
    llvm::ArrayRef<clang::FunctionDecl *> required;
  };

  /// Gives the input's IR, as `trimmer` leaves it. After an error, which Clang reports, it is of no
  /// use. `onEmit` is called each time that the generator is about to see new instantiations.
  std::vector<std::unique_ptr<llvm::Module>> emit(clang::Sema &sema, const Request &request,
                                                  Trimmer &trimmer,
                                                  llvm::function_ref<void()> onEmit);

  /// Of a required function.
  llvm::StringRef symbolOf(const clang::FunctionDecl &function) const {
    return generator->GetMangledName(&function);
  }

  /// Drops what a failed parse has produced.
  void discard();

private:
  enum class Event { TopLevel, InlineFunction, Tag, StaticMember, VirtualTable };

  void Initialize(clang::ASTContext &context) override {
    astContext = &context;
    generator->Initialize(context);
  }
  /// Sema tells its consumer's listener some things, and the context's the rest.
  clang::ASTMutationListener *GetASTMutationListener() override {
    return astContext ? astContext->getASTMutationListener() : nullptr;
  }
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl *function) override {
    handle(Event::InlineFunction, function);
  }
  void HandleTagDeclDefinition(clang::TagDecl *tag) override { handle(Event::Tag, tag); }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override {
    handle(Event::StaticMember, variable);
  }
  void HandleVTable(clang::CXXRecordDecl *record) override { handle(Event::VirtualTable, record); }

  void handle(Event event, clang::Decl *declaration);
  void forward(Event event, clang::Decl *declaration);
  std::unique_ptr<llvm::Module> generate(clang::Sema &sema,
                                         llvm::ArrayRef<clang::ValueDecl *> wanted);
  llvm::SmallVector<clang::ValueDecl *> findLost(clang::Sema &sema, const llvm::Module &module,
                                                 const Trimmer &trimmer);

  clang::ASTContext *astContext = nullptr;
  llvm::LLVMContext irContext;
  std::unique_ptr<clang::CodeGenerator> generator;
  std::vector<std::pair<Event, clang::Decl *>> held;
  bool isGenerating = false;
};

} // namespace hone::runtime
