// The lines that start with a colon.
#pragma once

#include "LineSource.h"

#include <hone/hone.hpp>

namespace hone::command {

bool isPromptCommand(std::string_view line);

/// Returns false for `:quit`. Throws if the command fails.
bool runPromptCommand(Session &session, std::string_view line);

/// Of a command's name, a file's, or a name in code.
Completions completeLine(Session &session, const std::string &text);

std::string_view trim(std::string_view text);

} // namespace hone::command
