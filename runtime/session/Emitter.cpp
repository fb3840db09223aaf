#include "runtime/session/Emitter.h"

#include "runtime/session/LinkNames.h"

#include "clang/AST/Attr.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::runtime {
namespace {

/// The definition that each translation unit would emit for itself, instantiated if need be.
ValueDecl *findOwnCopy(Sema &sema, const Decl *declaration) {
  if (auto *function = const_cast<FunctionDecl *>(dyn_cast_if_present<FunctionDecl>(declaration))) {
    if (!function->isDefined() &&
        function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation)
      sema.InstantiateFunctionDefinition(function->getLocation(), function, /*Recursive=*/true);
    function = function->getDefinition();
    const GVALinkage linkage =
        function ? sema.Context.GetGVALinkageForFunction(function) : GVA_StrongExternal;
    return linkage == GVA_Internal || linkage == GVA_DiscardableODR ? function : nullptr;
  }
  auto *variable = const_cast<VarDecl *>(dyn_cast_if_present<VarDecl>(declaration));
  if (!variable || variable->isStaticLocal())
    return nullptr;
  if (!variable->getDefinition() &&
      variable->getTemplateSpecializationKind() == TSK_ImplicitInstantiation)
    sema.InstantiateVariableDefinition(variable->getLocation(), variable, /*Recursive=*/true);
  variable = variable->getDefinition();
  return variable && sema.Context.GetGVALinkageForVariable(variable) == GVA_DiscardableODR
             ? variable
             : nullptr;
}

} // namespace

Emitter::Emitter(const CompilerInstance &compiler)
    : generator(CreateLLVMCodeGen(compiler, "input", irContext)) {}

bool Emitter::HandleTopLevelDecl(DeclGroupRef group) {
  for (Decl *declaration : group)
    handle(Event::TopLevel, declaration);
  return true;
}

void Emitter::handle(Event event, Decl *declaration) {
  // Generating code reads more of the precompiled header.
  if (isGenerating)
    forward(event, declaration);
  else
    held.emplace_back(event, declaration);
}

void Emitter::forward(Event event, Decl *declaration) {
  switch (event) {
  case Event::TopLevel:
    generator->HandleTopLevelDecl(DeclGroupRef(declaration));
    break;
  case Event::InlineFunction:
    return generator->HandleInlineFunctionDefinition(cast<FunctionDecl>(declaration));
  case Event::Tag:
    return generator->HandleTagDeclDefinition(cast<TagDecl>(declaration));
  case Event::StaticMember:
    return generator->HandleCXXStaticMemberVarInstantiation(cast<VarDecl>(declaration));
  case Event::VirtualTable:
    return generator->HandleVTable(cast<CXXRecordDecl>(declaration));
  }

  // Clang has marked the function if its body can't throw, and would leave out its callers'
  // handlers. But the body may be replaced.
  auto *function = dyn_cast<FunctionDecl>(declaration);
  if (function && function->hasAttr<UsedAttr>() && function->doesThisDeclarationHaveABody() &&
      function->getLangOpts().CXXExceptions && !function->isTemplated() &&
      function->getExceptionSpecType() == EST_None && !function->hasAttr<NoThrowAttr>())
    for (GlobalDecl variant : variantsOf(*function))
      if (auto *code = generator->GetModule()->getFunction(generator->GetMangledName(variant)))
        code->removeFnAttr(llvm::Attribute::NoUnwind);
}

void Emitter::discard() {
  // The precompiled header announces each of its definitions just once.
  std::erase_if(held, [](const auto &entry) {
    auto *function = dyn_cast<FunctionDecl>(entry.second);
    return !entry.second->isFromASTFile() || entry.first != Event::TopLevel ||
           (function && !function->doesThisDeclarationHaveABody());
  });
}

std::unique_ptr<llvm::Module> Emitter::generate(Sema &sema, ArrayRef<ValueDecl *> wanted) {
  // This has the generator keep inline functions for later modules. The parser is better without.
  auto &language = const_cast<LangOptions &>(sema.getLangOpts());
  language.IncrementalExtensions = true;
  const llvm::SaveAndRestore generating(isGenerating, true);
  for (const auto &[event, declaration] : std::exchange(held, {}))
    forward(event, declaration);
  // Inline member functions wait for the end of a declaration.
  generator->HandleTopLevelDecl({});
  for (ValueDecl *definition : wanted) {
    generator->HandleTopLevelDecl(DeclGroupRef(definition));
    for (GlobalDecl variant : variantsOf(*definition))
      generator->GetAddrOfGlobal(variant, /*isForDefinition=*/false);
  }
  generator->HandleTranslationUnit(sema.Context);
  std::unique_ptr<llvm::Module> module = generator->ReleaseModule();
  generator->StartModule("input", irContext);
  language.IncrementalExtensions = false;
  return module;
}

/// What was first instantiated for an input that failed has never reached the generator, and Sema
/// won't announce it again.
SmallVector<ValueDecl *> Emitter::findLost(Sema &sema, const llvm::Module &module,
                                           const Trimmer &trimmer) {
  llvm::SmallSetVector<ValueDecl *, 4> lost;
  for (const llvm::GlobalValue &global : module.global_values())
    if (global.isDeclaration() && !trimmer.isDefined(global.getName()))
      if (ValueDecl *definition =
              findOwnCopy(sema, generator->GetDeclForMangledName(global.getName())))
        lost.insert(definition);
  return to_vector(lost);
}

std::vector<std::unique_ptr<llvm::Module>> Emitter::emit(Sema &sema, const Request &request,
                                                         Trimmer &trimmer,
                                                         llvm::function_ref<void()> onEmit) {
  // The attribute has them emitted at once, and listed in the module.
  const auto marked = to_vector(make_filter_range(
      request.own, [](const ValueDecl *definition) { return !definition->hasAttr<UsedAttr>(); }));
  for (ValueDecl *definition : marked)
    definition->addAttr(UsedAttr::CreateImplicit(sema.Context));

  std::vector<std::unique_ptr<llvm::Module>> modules;
  SmallVector<ValueDecl *> wanted(request.required);
  llvm::SmallPtrSet<ValueDecl *, 8> sought;
  do {
    onEmit();
    std::unique_ptr<llvm::Module> module = generate(sema, wanted);
    if (!module)
      break;
    module->setModuleIdentifier(request.name);
    trimmer.trim(*module, [&](StringRef name) {
      const Decl *declaration = generator->GetDeclForMangledName(name);
      if (!declaration)
        return Trimmer::Origin::Compiler;
      return any_of(request.own,
                    [&](const Decl *own) { return declaresSameEntity(own, declaration); })
                 ? Trimmer::Origin::OwnDefinition
                 : Trimmer::Origin::Source;
    });
    wanted = findLost(sema, *module, trimmer);
    erase_if(wanted, [&](ValueDecl *definition) { return !sought.insert(definition).second; });
    modules.push_back(std::move(module));
  } while (!wanted.empty() && !sema.Diags.hasErrorOccurred());

  for (ValueDecl *definition : marked)
    definition->dropAttr<UsedAttr>();
  return modules;
}

} // namespace hone::runtime
