// Tells from its tokens alone that an input goes on.
#pragma once

#include "clang/Basic/LangOptions.h"

namespace hone::runtime {

/// Names what is still open at the end of `text`: a bracket, a comment, a raw string, an `#if` or a
/// continued line. Nothing if all is closed, or if more text couldn't make it right.
std::optional<std::string> findUnfinished(const std::string &text,
                                          const clang::LangOptions &language);

} // namespace hone::runtime
