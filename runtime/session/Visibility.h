// Takes declarations out of name lookup, and puts them back.
#pragma once

#include "clang/Sema/Sema.h"

namespace hone::runtime {

/// Hides every declaration of the same thing. What already refers to it keeps working.
void hide(clang::Sema &sema, clang::NamedDecl &declaration);

void show(clang::Sema &sema, clang::NamedDecl &declaration);

bool isInSystemHeader(const clang::Decl &declaration);
/// Whether it comes from a header, and not from an input or a loaded file itself.
bool isIncluded(const clang::Decl &declaration);

} // namespace hone::runtime
