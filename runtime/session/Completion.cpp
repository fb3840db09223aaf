#include "runtime/session/Completion.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Lookup.h"

#include <set>

using namespace clang;

namespace hone::runtime {
namespace {

StringRef lastIdentifier(StringRef text) {
  return text.take_back(
      text.size() -
      (text.find_last_not_of("_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") +
       1));
}

/// The postfix expression that `text` ends in, such as `shapes[0]->centre()`.
StringRef lastOperand(StringRef text) {
  StringRef rest = text;
  for (unsigned depth = 0; !rest.empty(); rest = rest.drop_back()) {
    const char last = rest.back();
    if (last == ')' || last == ']')
      ++depth;
    else if (depth)
      depth -= last == '(' || last == '[';
    else if (rest.ends_with("->") || rest.ends_with("::"))
      rest = rest.drop_back();
    else if (last != '.' && !isAsciiIdentifierContinue(last))
      break;
  }
  return text.drop_front(rest.size());
}

/// In the file's scope if `context` is null.
void lookUp(Sema &sema, LookupResult &found, DeclContext *context) {
  found.suppressDiagnostics();
  if (context)
    sema.LookupQualifiedName(found, context);
  else
    sema.LookupName(found, sema.TUScope);
}

DeclContext *membersOf(Sema &sema, QualType type) {
  return !type.isNull() && sema.isCompleteType({}, type) ? type->getAsTagDecl() : nullptr;
}

/// The namespace, class or enumeration that `text` ends by naming.
DeclContext *findScope(Sema &sema, StringRef text) {
  const StringRef name = lastIdentifier(text);
  if (name.empty())
    return text.ends_with(">") ? nullptr : sema.Context.getTranslationUnitDecl();
  DeclContext *outer = nullptr;
  if (text = text.drop_back(name.size()); text.consume_back("::")) {
    outer = findScope(sema, text);
    if (!outer)
      return nullptr;
  }
  LookupResult found(sema, &sema.Context.Idents.get(name), {}, Sema::LookupNestedNameSpecifierName);
  lookUp(sema, found, outer);
  if (auto *type = found.getAsSingle<TypeDecl>())
    return membersOf(sema, sema.Context.getTypeDeclType(type));
  return found.getAsSingle<NamespaceDecl>();
}

} // namespace

std::vector<std::string> findCompletions(Sema &sema, StringRef text, TypeOf typeOf) {
  const StringRef prefix = lastIdentifier(text);
  StringRef before = text.drop_back(prefix.size());
  DeclContext *context = nullptr;
  bool isObject = true;
  if (before.consume_back(".")) {
    context = membersOf(sema, typeOf(lastOperand(before)));
  } else if (before.consume_back("->")) {
    context = membersOf(sema, typeOf(("*" + lastOperand(before)).str()));
  } else {
    isObject = false;
    context = before.consume_back("::") ? findScope(sema, before) : nullptr;
  }
  const bool isQualified = before.size() + prefix.size() < text.size();
  if (isQualified ? !context : prefix.empty())
    return {};

  // Asking for every visible declaration would read the whole precompiled header.
  std::set<std::string> spellings;
  auto consider = [&](StringRef name) {
    if (name.starts_with(prefix) && (!prefix.empty() || !name.starts_with("_")))
      spellings.emplace(name);
  };
  IdentifierTable &identifiers = sema.Context.Idents;
  for (const auto &entry : identifiers)
    consider(entry.first());
  if (IdentifierInfoLookup *precompiled = identifiers.getExternalIdentifierLookup()) {
    const std::unique_ptr<IdentifierIterator> names(precompiled->getIdentifiers());
    for (StringRef name = names->Next(); !name.empty(); name = names->Next())
      consider(name);
  }

  std::vector<std::string> completions;
  for (const std::string &spelling : spellings) {
    IdentifierInfo &name = identifiers.get(spelling);
    LookupResult found(sema, &name, {}, Sema::LookupOrdinaryName);
    if (isObject)
      found.clear(Sema::LookupMemberName);
    lookUp(sema, found, context);
    const bool isDeclared = any_of(found.asUnresolvedSet().pairs(), [&](DeclAccessPair candidate) {
      return candidate.getAccess() != AS_private && candidate.getAccess() != AS_protected &&
             !(isObject && isa<TypeDecl>(candidate.getDecl()));
    });
    if (isDeclared ||
        (!isQualified && (name.isKeyword(sema.getLangOpts()) || name.hasMacroDefinition())))
      completions.push_back(spelling);
  }
  return completions;
}

} // namespace hone::runtime
