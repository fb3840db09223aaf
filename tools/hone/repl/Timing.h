// :time
#pragma once

#include <hone/hone.hpp>

namespace hone::command {

/// Repeats it in rounds that each last twice as long as the one before, and prints a line for each.
void timeExpression(Session &session, const std::string &expression);

} // namespace hone::command
