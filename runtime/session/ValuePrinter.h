// Shows values as text.
#pragma once

#include "clang/Sema/Sema.h"

namespace hone::runtime {

/// As a user would write it, but with aliases resolved.
std::string describeType(clang::QualType type, const clang::ASTContext &context);

/// Reads numbers, arrays and structures straight from memory, by Clang's description of them, so it
/// serves C too. What only code can take apart, such as a container, goes through the prelude.
class ValuePrinter {
public:
  /// Instantiates the prelude's helpers for `type` and its parts. Call it inside a function's body.
  ValuePrinter(clang::Sema &sema, clang::QualType type, clang::SourceLocation place);

  /// The functions whose code `print` needs.
  llvm::SmallVector<clang::FunctionDecl *> helpers() const;

  using AddressOf = llvm::function_ref<void *(const clang::FunctionDecl &)>;
  /// This runs the program's code, and faults if the value is corrupt.
  std::string print(const void *value, AddressOf addressOf) const;

  const clang::QualType type;

private:
  class Writer;

  /// How to print a class through helpers.
  struct Plan {
    enum class Style { List, Map, Text, Single };
    Style style = Style::List;
    llvm::SmallVector<clang::FunctionDecl *, 1> helpers;
  };

  void prepare(clang::QualType part, unsigned depth);
  Plan makePlan(const clang::CXXRecordDecl &record);
  clang::FunctionDecl *findHelper(llvm::StringRef name, const clang::CXXRecordDecl &record,
                                  unsigned index);

  clang::Sema &sema;
  clang::SourceLocation place;
  /// A class whose plan has no helpers is printed by its fields.
  llvm::MapVector<const clang::RecordDecl *, Plan> plans;
};

} // namespace hone::runtime
