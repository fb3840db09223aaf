#include "runtime/session/Unfinished.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone::runtime {

std::optional<std::string> findUnfinished(const std::string &text, const LangOptions &language) {
  if (StringRef(text).rtrim("\r\n").ends_with("\\"))
    return "a continued line";
  Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetKeepWhitespaceMode(true);
  constexpr StringRef openers = "([{", closers = ")]}";
  std::string open;
  // For each `#if`, the brackets that were open before it. Each of its branches starts from those.
  SmallVector<std::string> conditions;
  // How many of those there were just inside the outermost `#if 0`, whose text need not be code.
  size_t disabledDepth = 0;
  unsigned directiveTokens = 0;
  StringRef directive;
  bool isLineStart = true;

  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const StringRef spelling(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (token.is(tok::comment))
      continue;
    if (token.is(tok::unknown) && spelling.trim(" \t\r\n\v\f\\").empty()) {
      if (spelling.count('\n') > spelling.count('\\')) {
        isLineStart = true;
        directiveTokens = 0;
      }
      continue;
    }
    if (token.is(tok::unknown) && spelling.starts_with("/*"))
      return "a comment";
    if (token.is(tok::unknown) && spelling.ltrim("uUL8").starts_with("R\""))
      return "a raw string";

    if ((std::exchange(isLineStart, false) && token.is(tok::hash)) || directiveTokens) {
      if (++directiveTokens == 3 && directive == "if" && spelling == "0" && !disabledDepth)
        disabledDepth = conditions.size();
      if (directiveTokens != 2)
        continue;
      directive = spelling;
      if (conditions.size() == disabledDepth && (spelling.starts_with("el") || spelling == "endif"))
        disabledDepth = 0;
      if (spelling.starts_with("if"))
        conditions.push_back(open);
      else if (spelling.starts_with("el") && !conditions.empty())
        open = conditions.back();
      else if (spelling == "endif" && !conditions.empty())
        conditions.pop_back();
    } else if (disabledDepth) {
      continue;
    } else if (token.is(tok::unknown) && conditions.empty()) {
      return std::nullopt;
    } else if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      open += *tok::getPunctuatorSpelling(token.getKind());
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
      const char closer = *tok::getPunctuatorSpelling(token.getKind());
      if (open.empty() || open.back() != openers[closers.find(closer)])
        return std::nullopt;
      open.pop_back();
    }
  }
  if (!conditions.empty())
    return "an #if";
  return open.empty() ? std::nullopt : std::optional("a '" + open.substr(open.size() - 1) + "'");
}

} // namespace hone::runtime
