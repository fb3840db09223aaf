#include "runtime/session/Redefinitions.h"

#include "runtime/session/Visibility.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace hone::runtime {
namespace {

bool isDefinition(const ValueDecl &value) {
  if (auto *function = dyn_cast<FunctionDecl>(&value))
    return function->isDefined();
  return cast<VarDecl>(value).hasDefinition() != VarDecl::DeclarationOnly;
}

/// Empty for what was typed, whose name is in angle brackets.
StringRef fileOf(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  const StringRef name = sources.getFilename(sources.getExpansionLoc(declaration.getLocation()));
  return name.starts_with("<") ? "" : name;
}

/// Whether code that was written for `earlier` can use `later` in its place.
bool canReplace(const ValueDecl &later, const ValueDecl &earlier) {
  const ASTContext &context = later.getASTContext();
  if (isInSystemHeader(earlier) || later.getKind() != earlier.getKind())
    return false;
  // Each file has statics of its own.
  if (const StringRef laterFile = fileOf(later), earlierFile = fileOf(earlier);
      !earlier.isExternallyVisible() && !laterFile.empty() && !earlierFile.empty() &&
      laterFile != earlierFile && !llvm::sys::fs::equivalent(laterFile, earlierFile))
    return false;
  if (auto *variable = dyn_cast<VarDecl>(&earlier))
    // Clang has copied a constant's value, and perhaps a reference's target, into its users.
    return context.hasSameType(later.getType(), earlier.getType()) &&
           !variable->getType().isConstant(context) && !variable->getType()->isReferenceType() &&
           !variable->getTLSKind() && !cast<VarDecl>(later).getTLSKind();
  return context.hasSameFunctionTypeIgnoringExceptionSpec(later.getType(), earlier.getType());
}

} // namespace

bool Redefinitions::pointsToConflict(unsigned noteKind) {
  return llvm::is_contained<unsigned>(
      {diag::note_previous_definition, diag::note_previous_declaration, diag::note_previous_use,
       diag::note_use_ifdef_guards, diag::note_previous_builtin_declaration,
       diag::note_previous_namespace_alias, diag::note_template_prev_declaration,
       diag::note_template_param_prev_default_arg},
      noteKind);
}

Redefinitions::Name Redefinitions::nameOf(const NamedDecl &declaration) {
  return {declaration.getDeclContext()->getRedeclContext()->getPrimaryContext(),
          declaration.getDeclName()};
}

void Redefinitions::notePlaces(NamedDecl &declaration) {
  byPlace[declaration.getLocation()] = &declaration;
  if (const FunctionDecl *function = declaration.getAsFunction())
    for (const ParmVarDecl *parameter : function->parameters())
      if (parameter->hasDefaultArg())
        byPlace[parameter->getLocation()] = &declaration;
  if (auto *record = dyn_cast<CXXRecordDecl>(&declaration); record && !isInSystemHeader(*record))
    for (Decl *member : record->decls())
      if (isa<CXXMethodDecl, FunctionTemplateDecl, CXXRecordDecl>(member) && !member->isImplicit())
        notePlaces(cast<NamedDecl>(*member));
}

NamedDecl *Redefinitions::findAt(SourceLocation place) const {
  if (NamedDecl *declared = byPlace.lookup(place))
    return declared;
  // The precompiled header declares names that the user never asked for, such as `y1`.
  if (!sema.SourceMgr.isLoadedSourceLocation(place))
    return nullptr;
  SmallString<32> buffer;
  const StringRef name = sema.PP.getSpelling(sema.SourceMgr.getSpellingLoc(place), buffer);
  for (NamedDecl *found :
       sema.Context.getTranslationUnitDecl()->lookup(sema.PP.getIdentifierInfo(name)))
    if (any_of(found->redecls(), [&](const Decl *each) { return each->getLocation() == place; }))
      return found;
  return nullptr;
}

bool Redefinitions::makeWay(ArrayRef<SourceLocation> conflicts) {
  bool isChanged = false;
  llvm::SmallPtrSet<const Decl *, 4> handled;
  for (SourceLocation place : conflicts)
    if (NamedDecl *earlier = findAt(place))
      if (handled.insert(earlier->getCanonicalDecl()).second)
        isChanged |= removeBody(*earlier) || hideOnce(*earlier);
  return isChanged;
}

bool Redefinitions::removeBody(NamedDecl &declaration) {
  // A member template can't be hidden, as other templates are.
  FunctionDecl *function = declaration.isCXXClassMember() ? declaration.getAsFunction()
                                                          : dyn_cast<FunctionDecl>(&declaration);
  FunctionDecl *definition = function ? function->getDefinition() : nullptr;
  // A deduced type would bind the new body.
  if (!definition || !definition->getBody() || definition->isDefaulted() ||
      definition->getDeclaredReturnType()->getContainedDeducedType() ||
      (!definition->isExternallyVisible() && !definition->isCXXClassMember()))
    return false;
  // With nothing to keep, hiding it is better: Sema often walks all of a function's declarations.
  if (llvm::hasSingleElement(definition->redecls()) && !definition->isCXXClassMember() &&
      !definition->isConstexpr() && !definition->isExternC())
    return false;
  inputs.back().bodies.emplace_back(definition, definition->getBody());
  definition->setBody(nullptr);
  onceDefined.insert(definition->getCanonicalDecl());
  return true;
}

bool Redefinitions::hideOnce(NamedDecl &declaration) {
  auto &latest = *declaration.getMostRecentDecl();
  if (latest.isCXXClassMember() || isa<NamespaceDecl>(latest) ||
      llvm::is_contained(inputs.back().hidden, &latest))
    return false;
  hide(sema, latest);
  inputs.back().hidden.push_back(&latest);
  meanings[nameOf(latest)].push_back(&latest);
  if (auto *enumeration = dyn_cast<EnumDecl>(&latest); enumeration && !enumeration->isScoped())
    for (EnumConstantDecl *constant : enumeration->enumerators())
      if (llvm::is_contained(latest.getDeclContext()->lookup(constant->getDeclName()), constant))
        hideOnce(*constant);
  return true;
}

void Redefinitions::unhide(NamedDecl &declaration) {
  llvm::erase(meanings[nameOf(declaration)], &declaration);
  show(sema, declaration);
}

void Redefinitions::rollBack() {
  for (const auto &[function, body] : inputs.back().bodies)
    function->setBody(body);
  for (NamedDecl *declaration : reverse(inputs.back().hidden)) {
    unhide(*declaration);
    templateUses.redirect(*declaration, *declaration);
  }
  inputs.pop_back();
}

SmallVector<ValueDecl *> Redefinitions::settle(const Transaction &transaction) {
  // A conflict may have followed from another, and gone with it.
  Input &input = inputs.back();
  llvm::erase_if(input.bodies, [](const auto &removed) {
    const bool isReplaced = removed.first->isDefined();
    if (!isReplaced)
      removed.first->setBody(removed.second);
    return !isReplaced;
  });

  SmallVector<ValueDecl *> replacements;
  for (NamedDecl *declaration : to_vector(transaction.declared)) {
    notePlaces(*declaration);
    templateUses.add(*declaration);
    if (auto *binding = dyn_cast<BindingDecl>(declaration)) {
      names.isolate(*binding->getDecomposedDecl());
      if (VarDecl *holder = binding->getHoldingVar())
        names.isolate(*holder);
    } else if (isa<FunctionDecl, VarDecl>(declaration)) {
      if (!declaration->isTemplated() && nameValue(cast<ValueDecl>(*declaration)))
        replacements.push_back(cast<ValueDecl>(declaration));
    } else if (declaration->isFirstDecl()) {
      nameType(*declaration);
      if (auto *successor = dyn_cast<FunctionTemplateDecl>(declaration))
        replaceInstances(*successor, replacements);
    } else if (auto *member = dyn_cast<FunctionTemplateDecl>(declaration)) {
      instantiateAgain(*member, replacements);
    }
  }
  // Even if this input is taken back, the code generator will remember these names.
  for (const NamedDecl *declaration : transaction.declared)
    if (!isInSystemHeader(*declaration))
      meanings.try_emplace(nameOf(*declaration));
  return replacements;
}

/// Returns whether its name has meant something else.
bool Redefinitions::nameValue(ValueDecl &value) {
  if (isInSystemHeader(value))
    return false;
  auto *function = dyn_cast<FunctionDecl>(&value);
  if (function && function->doesThisDeclarationHaveABody() &&
      !onceDefined.insert(function->getCanonicalDecl()).second) {
    names.distinguish(value, names.symbolsOf(value));
    return true;
  }
  const auto found = meanings.find(nameOf(value));
  if (found == meanings.end() || !value.isFirstDecl())
    return false;

  const LinkNames::Names plain = names.symbolsOf(value);
  bool isTaken = false;
  for (const NamedDecl *hidden : reverse(found->second)) {
    if (!isa<FunctionDecl, VarDecl>(hidden))
      continue;
    const auto &earlier = cast<ValueDecl>(*hidden);
    const LinkNames::Names symbols = names.symbolsOf(earlier);
    if (canReplace(value, earlier)) {
      if (llvm::is_contained(inputs.back().hidden, hidden))
        templateUses.redirect(earlier, value);
      names.distinguish(value, symbols);
      return true;
    }
    isTaken |= symbols == plain && (isDefinition(value) || isDefinition(earlier));
  }
  if (isTaken)
    names.isolate(value);
  else
    names.distinguish(value, plain);
  return true;
}

void Redefinitions::nameType(NamedDecl &declaration) {
  const auto found = meanings.find(nameOf(declaration));
  // A header that is included again has to match the library that it describes.
  if (found == meanings.end() || (found->second.empty() && isIncluded(declaration)))
    return;
  if (isa<TagDecl, ClassTemplateDecl, FunctionTemplateDecl, VarTemplateDecl>(declaration))
    names.distinguish(declaration);
  else if (auto *alias = dyn_cast<TypedefNameDecl>(&declaration))
    if (TagDecl *unnamed = alias->getAnonDeclWithTypedefName())
      names.distinguish(*unnamed);
}

/// Instantiates a function template for the arguments that the one that it replaces was used with.
void Redefinitions::replaceInstances(FunctionTemplateDecl &successor,
                                     SmallVectorImpl<ValueDecl *> &replacements) {
  const SourceLocation place = successor.getLocation();
  for (NamedDecl *hidden : inputs.back().hidden) {
    auto *earlier = dyn_cast<FunctionTemplateDecl>(hidden);
    if (!earlier || nameOf(*earlier) != nameOf(successor) ||
        !sema.Context.hasSameType(earlier->getTemplatedDecl()->getType(),
                                  successor.getTemplatedDecl()->getType()) ||
        !sema.TemplateParameterListsAreEqual(successor.getTemplateParameters(),
                                             earlier->getTemplateParameters(), /*Complain=*/false,
                                             Sema::TPL_TemplateMatch))
      continue;
    templateUses.redirect(*earlier, successor);
    for (FunctionDecl *instance : earlier->specializations()) {
      if (!instance->hasBody() && !templateUses.isChosen(*instance))
        continue;
      FunctionDecl *replacement = sema.InstantiateFunctionDeclaration(
          &successor, instance->getTemplateSpecializationArgs(), place);
      if (!replacement)
        continue;
      sema.InstantiateFunctionDefinition(place, replacement);
      if (!sema.Context.hasSameFunctionTypeIgnoringExceptionSpec(replacement->getType(),
                                                                 instance->getType()))
        continue;
      names.bind(*replacement, names.symbolsOf(*instance));
      replacements.push_back(replacement);
    }
  }
}

/// If a member template has been given another body, so are its instances.
void Redefinitions::instantiateAgain(FunctionTemplateDecl &member,
                                     SmallVectorImpl<ValueDecl *> &replacements) {
  auto &bodies = inputs.back().bodies;
  if (none_of(bodies, [&](const auto &removed) {
        return declaresSameEntity(removed.first, member.getTemplatedDecl());
      }))
    return;
  SmallVector<std::pair<FunctionDecl *, LinkNames::Names>> instances;
  for (FunctionDecl *instance : member.specializations())
    instances.emplace_back(instance, names.symbolsOf(*instance));
  names.distinguish(member);
  SmallVector<FunctionDecl *> stale;
  for (const auto &[instance, symbols] : instances) {
    names.bind(*instance, symbols);
    if (!instance->doesThisDeclarationHaveABody() ||
        instance->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
      continue;
    bodies.emplace_back(instance, instance->getBody());
    instance->setBody(nullptr);
    stale.push_back(instance);
  }
  for (FunctionDecl *instance : stale) {
    sema.InstantiateFunctionDefinition(member.getLocation(), instance);
    replacements.push_back(instance);
  }
}

} // namespace hone::runtime
