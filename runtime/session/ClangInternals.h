// What a session needs from Clang, and Clang doesn't offer. Nothing else relies on its private
// parts.
#pragma once

#include "clang/AST/DeclTemplate.h"
#include "clang/Parse/Parser.h"

namespace hone::runtime {

/// Whether the tokens ahead, in a function, would be a declaration and not another statement.
bool startsDeclaration(clang::Parser &parser);
clang::StmtResult parseStatement(clang::Parser &parser);

/// Takes the latest declaration of something off its chain, along with any definition that it gave.
void dropRedeclaration(clang::NamedDecl &latest);

/// Makes their templates instantiate or accept these afresh. Each is a class, a variable or a
/// function, as its template lists it.
void dropSpecializations(const llvm::DenseSet<const clang::Decl *> &specializations);

/// Makes concepts be checked afresh.
void forgetSatisfiedConstraints(clang::Sema &sema);

/// Makes the next `#include` of each file read it afresh, and look again for files that were
/// absent.
void forgetFiles(clang::Preprocessor &preprocessor, llvm::ArrayRef<clang::FileEntryRef> files);

/// A new entry for a file, whether or not there is one by this name, or any such file.
clang::FileEntryRef createFileEntry(clang::FileManager &manager, llvm::StringRef name, size_t size);

} // namespace hone::runtime
