// Parses inputs one after another, as parts of a translation unit that never ends.
#pragma once

#include "runtime/session/ValuePrinter.h"

#include "clang/Parse/Parser.h"

namespace hone::runtime {

/// Declarations are at file scope. Statements go into a function, where Clang's usual rules hold,
/// and that is called in its turn among the variables' initializers.
class InputParser {
public:
  enum class Goal {
    /// A source file has no statements.
    File,
    /// The value of a last expression without a semicolon goes to `showHook`.
    Evaluate,
    /// The same, and a printer is made for it.
    Print,
  };

  struct Result {
    /// Of that last expression, or null.
    clang::QualType type;
    std::optional<ValuePrinter> printer;
    /// Where the last declaration began, if no statement followed it.
    clang::SourceLocation lastDeclaration;
  };

  /// Reads what the command line has included.
  explicit InputParser(clang::Sema &sema);

  /// Hands what it finds to Sema's consumer.
  Result parse(clang::FileID input, Goal goal, llvm::ArrayRef<clang::NamedDecl *> displaced);

  bool isAtEnd() const { return parser.getCurToken().is(clang::tok::eof); }

  /// Whether to pass over this error. C wants constant initializers at file scope, but a prompt can
  /// run an assignment instead.
  bool forgives(const clang::Diagnostic &error);

private:
  bool startsStatement();
  bool startsExpression();
  void parseDeclaration();
  void assignLateInitializers(clang::DeclGroupRef declarations);
  void parseWrappedStatement(Result &result);
  clang::StmtResult parseExpressionStatement(Result &result);
  clang::ExprResult show(clang::Expr *expression, Result &result);
  void run(clang::Stmt *statement);

  clang::Sema &sema;
  clang::Parser parser;
  clang::FileID input;
  clang::Token end{};
  Goal goal = Goal::File;
  /// The earlier meanings of the names that the input declares again.
  llvm::ArrayRef<clang::NamedDecl *> displaced;
  unsigned functionCount = 0;
  /// Of the errors that were forgiven in the current declaration.
  llvm::SmallVector<clang::SourceLocation> forgiven;
  bool isForgiving = false;
};

} // namespace hone::runtime
