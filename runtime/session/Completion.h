// Finds the names that could finish what is being typed.
#pragma once

#include "clang/Sema/Sema.h"

namespace hone::runtime {

/// Gives the type of an expression, or null.
using TypeOf = llvm::function_ref<clang::QualType(llvm::StringRef)>;

/// Each starts with the identifier, perhaps empty, that `text` ends in. They are sorted. After `.`,
/// `->` or `::` they are members.
std::vector<std::string> findCompletions(clang::Sema &sema, llvm::StringRef text, TypeOf typeOf);

} // namespace hone::runtime
