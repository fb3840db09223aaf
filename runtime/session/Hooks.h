// The functions through which a session's code reports to the session.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace hone::runtime {

/// `void (const void *value)`: takes the value of an input's last expression.
inline constexpr llvm::StringLiteral showHook = "__hone_show";
/// `void (const std::type_info *type, const char *what)`: both may be null.
inline constexpr llvm::StringLiteral uncaughtHook = "__hone_uncaught";
/// `[[noreturn]] void (const char *cause)`
inline constexpr llvm::StringLiteral failHook = "__hone_fail";

/// `void (void (*)())`: calls a function, and catches what it throws. The prelude defines it if the
/// language has exceptions.
inline constexpr llvm::StringLiteral catchingRunner = "__hone_run";
/// An `ExceptionLibrary`, which the prelude defines along with it.
inline constexpr llvm::StringLiteral exceptionLibraryName = "__hone_exception_library";

/// Source that comes before the first input.
extern const llvm::StringLiteral prelude;

} // namespace hone::runtime
