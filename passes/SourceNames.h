// Says what a value is in the words of the program's source.
#pragma once

#include "llvm/IR/Value.h"

#include <string>

namespace hone::passes {

/// An attribute that holds the name of an argument or of a note's value, where that is no longer in
/// the function that gave it the name.
inline constexpr llvm::StringLiteral nameTag = "hone-name";

/// An expression such as `width`, `filter->taps[2]` or `rows.size()`. It comes from debug
/// information if there is any, and otherwise from the names in the IR.
std::string nameOf(const llvm::Value &value);

} // namespace hone::passes
