#include "runtime/link/LinkerScript.h"

using namespace llvm;

namespace hone::runtime {
namespace {

/// Takes a parenthesis, a quoted name or a word from the front. Empty at the end.
StringRef takeToken(StringRef &rest) {
  constexpr StringLiteral separators = " \t\r\n,;";
  while ((rest = rest.ltrim(separators)).consume_front("/*"))
    rest = rest.split("*/").second;
  StringRef token;
  if (rest.consume_front("\"")) {
    std::tie(token, rest) = rest.split('"');
    return token;
  }
  token = rest.take_until(
      [&](char next) { return next == '(' || next == ')' || separators.contains(next); });
  if (token.empty())
    token = rest.take_front();
  rest = rest.drop_front(token.size());
  return token;
}

} // namespace

Expected<std::vector<StringRef>> parseLinkerScript(StringRef script) {
  std::vector<StringRef> inputs;
  for (StringRef command = takeToken(script); !command.empty(); command = takeToken(script)) {
    const bool namesInputs = command == "GROUP" || command == "INPUT";
    if ((!namesInputs && command != "OUTPUT_FORMAT" && command != "OUTPUT_ARCH") ||
        takeToken(script) != "(")
      return createStringError("it is not an object file, a library or a linker script of "
                               "GROUP and INPUT commands");
    for (unsigned depth = 1; depth > 0;) {
      StringRef token = takeToken(script);
      if (token.empty())
        return createStringError("the linker script's " + command + " has no ')'");
      if (token == "(")
        ++depth;
      else if (token == ")")
        --depth;
      else if (namesInputs && token != "AS_NEEDED")
        inputs.push_back(token);
    }
  }
  return inputs;
}

} // namespace hone::runtime
