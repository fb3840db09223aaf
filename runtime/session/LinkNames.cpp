#include "runtime/session/LinkNames.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace hone::runtime {

SmallVector<GlobalDecl, 3> variantsOf(const ValueDecl &declaration) {
  if (auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
    return {{constructor, Ctor_Complete}, {constructor, Ctor_Base}};
  if (auto *destructor = dyn_cast<CXXDestructorDecl>(&declaration)) {
    SmallVector<GlobalDecl, 3> variants{{destructor, Dtor_Complete}, {destructor, Dtor_Base}};
    if (destructor->isVirtual())
      variants.emplace_back(destructor, Dtor_Deleting);
    return variants;
  }
  if (auto *function = dyn_cast<FunctionDecl>(&declaration))
    return {function};
  return {cast<VarDecl>(&declaration)};
}

std::string LinkNames::mangle(GlobalDecl variant) const {
  const auto *declaration = cast<NamedDecl>(variant.getDecl());
  if (!mangler->shouldMangleDeclName(declaration))
    return declaration->getName().str();
  std::string name;
  llvm::raw_string_ostream stream(name);
  mangler->mangleName(variant, stream);
  return name;
}

StringRef LinkNames::resolve(StringRef mangled) const {
  if (const auto found = symbols.find(mangled); found != symbols.end())
    return found->second;
  return mangled;
}

LinkNames::Names LinkNames::symbolsOf(const ValueDecl &declaration) const {
  Names names;
  for (GlobalDecl variant : variantsOf(declaration))
    names.emplace_back(resolve(mangle(variant)));
  return names;
}

void LinkNames::distinguish(NamedDecl &declaration) {
  auto *outer = dyn_cast<TemplateDecl>(&declaration);
  Decl &tagged = *(outer ? outer->getTemplatedDecl() : &declaration)->getCanonicalDecl();
  const std::string text = "v" + std::to_string(++count);
  StringRef tag = text;
  tagged.dropAttr<AbiTagAttr>();
  tagged.addAttr(AbiTagAttr::CreateImplicit(tagged.getASTContext(), &tag, 1));
}

void LinkNames::distinguish(ValueDecl &declaration, const Names &names) {
  const GlobalDecl first = variantsOf(declaration).front();
  const std::string before = mangle(first);
  distinguish(static_cast<NamedDecl &>(declaration));
  // A name with C linkage has no room for a tag.
  if (mangle(first) == before)
    for (Decl *each : declaration.redecls()) {
      each->dropAttr<AsmLabelAttr>();
      each->addAttr(AsmLabelAttr::CreateImplicit(
          each->getASTContext(), names.front() + ".hone.label." + std::to_string(count)));
    }
  bind(declaration, names);
}

void LinkNames::isolate(ValueDecl &declaration) {
  Names names = symbolsOf(declaration);
  for (std::string &name : names)
    name += ".hone.meaning." + std::to_string(count);
  distinguish(declaration, names);
}

void LinkNames::bind(const ValueDecl &declaration, const Names &names) {
  for (const auto &[variant, name] : zip(variantsOf(declaration), names))
    symbols[mangle(variant)] = name;
}

} // namespace hone::runtime
