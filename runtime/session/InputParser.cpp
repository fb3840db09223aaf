#include "runtime/session/InputParser.h"

#include "runtime/session/ClangInternals.h"
#include "runtime/session/Entry.h"
#include "runtime/session/Hooks.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Sema/Lookup.h"

using namespace clang;

namespace hone::runtime {
namespace {

/// Whether it starts a statement that isn't an expression.
bool isStatementKeyword(const Token &token) {
  return token.isOneOf(tok::l_brace, tok::kw_if, tok::kw_else, tok::kw_for, tok::kw_while,
                       tok::kw_do, tok::kw_switch, tok::kw_case, tok::kw_default, tok::kw_try,
                       tok::kw_return, tok::kw_goto, tok::kw_break, tok::kw_continue, tok::kw_asm,
                       tok::annot_pragma_loop_hint, tok::annot_pragma_openmp);
}

bool isDeclarationKeyword(const Token &token) {
  return token.isOneOf(tok::semi, tok::r_brace, tok::kw_using, tok::kw_namespace, tok::kw_typedef,
                       tok::kw_template, tok::kw_static_assert, tok::kw__Static_assert,
                       tok::kw_export, tok::kw_extern, tok::kw_inline, tok::kw_static,
                       tok::kw___attribute, tok::kw_alignas) ||
         tok::isPragmaAnnotation(token.getKind());
}

/// Where an initializer uses its own variable's value, or null.
const Stmt *findOwnUse(const Stmt *part, const VarDecl &variable) {
  if (!part || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(part))
    return nullptr;
  if (auto *reference = dyn_cast<DeclRefExpr>(part))
    return reference->getDecl() == &variable && !reference->isNonOdrUse() ? part : nullptr;
  auto *unary = dyn_cast<UnaryOperator>(part);
  auto *conversion = dyn_cast<CastExpr>(part);
  if ((unary && unary->getOpcode() == UO_AddrOf) ||
      (conversion && conversion->getCastKind() == CK_ArrayToPointerDecay &&
       !variable.getType()->isArrayType()))
    return nullptr;
  for (const Stmt *child : part->children())
    if (const Stmt *use = findOwnUse(child, variable))
      return use;
  return nullptr;
}

/// In `int x = x + 1;` the user means the earlier `x`, but the language means the new one.
void refuseOwnUse(Sema &sema, const VarDecl &variable) {
  if (const Stmt *use = findOwnUse(variable.getInit(), variable))
    sema.Diag(use->getBeginLoc(),
              sema.Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                         "%0 here is the new variable, which has no value yet; "
                                         "assign to the earlier one, or choose another name"))
        << &variable;
}

} // namespace

InputParser::InputParser(Sema &sema)
    : sema(sema), parser(sema.PP, sema, /*SkipFunctionBodies=*/false) {
  sema.PP.enableIncrementalProcessing();
  sema.PP.EnterMainSourceFile();
  if (ExternalASTSource *precompiled = sema.Context.getExternalSource())
    precompiled->StartTranslationUnit(&sema.Consumer);
  parser.Initialize();
  while (!isAtEnd())
    parseDeclaration();
}

InputParser::Result InputParser::parse(FileID newInput, Goal newGoal,
                                       ArrayRef<NamedDecl *> newDisplaced) {
  input = newInput;
  goal = newGoal;
  displaced = newDisplaced;
  // The main file's end would do, but an error that is found there should point into the input.
  parser.ConsumeAnyToken();
  end.startToken();
  end.setKind(tok::eof);
  const StringRef text = sema.SourceMgr.getBufferData(input);
  end.setLocation(sema.SourceMgr.getComposedLoc(input, text.rtrim().size()));
  sema.PP.EnterTokenStream(end, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  sema.PP.EnterSourceFile(input, nullptr, {});
  parser.ConsumeAnyToken();
  Result result;
  while (!isAtEnd()) {
    const SourceLocation start = parser.getCurToken().getLocation();
    if (startsStatement()) {
      result.lastDeclaration = {};
      parseWrappedStatement(result);
    } else {
      result.lastDeclaration = start;
      parseDeclaration();
    }
  }
  return result;
}

bool InputParser::startsStatement() {
  const Token &token = parser.getCurToken();
  if (goal == Goal::File || isAtEnd() ||
      sema.SourceMgr.getFileID(sema.SourceMgr.getExpansionLoc(token.getLocation())) != input)
    return false;
  if (token.is(tok::kw_asm))
    return parser.NextToken().isNot(tok::l_paren);
  if (token.is(tok::l_square))
    return parser.NextToken().isNot(tok::l_square);
  return isStatementKeyword(token) || (!isDeclarationKeyword(token) && !startsDeclaration(parser));
}

bool InputParser::startsExpression() {
  const Token &token = parser.getCurToken();
  const bool isLabel = token.is(tok::identifier) && parser.NextToken().is(tok::colon);
  return !isLabel && !isStatementKeyword(token);
}

void InputParser::parseDeclaration() {
  DiagnosticsEngine &diagnostics = sema.Diags;
  const unsigned errorsBefore = diagnostics.getNumErrors();
  Parser::DeclGroupPtrTy group;
  auto imports = Sema::ModuleImportState::NotACXX20Module;
  isForgiving = goal != Goal::File;
  parser.ParseTopLevelDecl(group, imports);
  isForgiving = false;
  if (!forgiven.empty() && diagnostics.getNumErrors() == forgiven.size() && !errorsBefore)
    diagnostics.Reset(/*soft=*/true);

  const DeclGroupRef declarations = group.get();
  for (Decl *declaration : declarations)
    if (auto *variable = dyn_cast<VarDecl>(declaration);
        variable && goal != Goal::File && any_of(displaced, [&](const NamedDecl *earlier) {
          return earlier->getDeclName() == variable->getDeclName();
        }))
      refuseOwnUse(sema, *variable);
  for (Decl *declaration : declarations)
    // Clang would wait for the end of the translation unit to define this one.
    if (auto *variable = dyn_cast<VarDecl>(declaration);
        variable && !variable->isInvalidDecl() && variable->getActingDefinition() == variable &&
        !sema.RequireCompleteType(variable->getLocation(), variable->getType(),
                                  diag::err_tentative_def_incomplete_type))
      variable->setInit(new (sema.Context) ImplicitValueInitExpr(variable->getType()));
  if (group)
    sema.Consumer.HandleTopLevelDecl(declarations);
  if (!forgiven.empty())
    assignLateInitializers(declarations);
}

bool InputParser::forgives(const clang::Diagnostic &error) {
  if (!isForgiving || error.getID() != diag::err_init_element_not_constant ||
      !sema.CurContext->isTranslationUnit())
    return false;
  forgiven.push_back(error.getLocation());
  return true;
}

void InputParser::assignLateInitializers(DeclGroupRef declarations) {
  ASTContext &context = sema.Context;
  size_t assigned = 0;
  for (Decl *declaration : declarations) {
    auto *variable = dyn_cast<VarDecl>(declaration);
    Expr *value = variable && !variable->isInvalidDecl() ? variable->getInit() : nullptr;
    if (!value || value->containsErrors() || value->isConstantInitializer(context, false))
      continue;
    Qualifiers dropped;
    const QualType type = context.getUnqualifiedArrayType(variable->getType(), dropped);
    const SourceLocation place = variable->getLocation();
    variable->setType(type);
    variable->setInit(new (context) ImplicitValueInitExpr(type));
    run(BinaryOperator::Create(context, sema.BuildDeclRefExpr(variable, type, VK_LValue, place),
                               value, BO_Assign, type, VK_PRValue, OK_Ordinary, place, {}));
    ++assigned;
  }
  if (assigned < forgiven.size())
    sema.Diag(forgiven.front(), diag::err_init_element_not_constant);
  forgiven.clear();
}

void InputParser::run(Stmt *statement) {
  sema.Consumer.HandleTopLevelDecl(DeclGroupRef(TopLevelStmtDecl::Create(sema.Context, statement)));
}

void InputParser::parseWrappedStatement(Result &result) {
  ASTContext &context = sema.Context;
  const SourceLocation place = parser.getCurToken().getLocation();
  const QualType type = context.getFunctionType(context.VoidTy, {}, {});
  auto *function =
      FunctionDecl::Create(context, context.getTranslationUnitDecl(), place, place,
                           &context.Idents.get((statementsPrefix + Twine(++functionCount)).str()),
                           type, context.getTrivialTypeSourceInfo(type, place), SC_Static);
  function->setImplicit();

  Parser::ParseScope scope(&parser, Scope::FnScope | Scope::DeclScope | Scope::CompoundStmtScope);
  sema.ActOnStartOfFunctionDef(parser.getCurScope(), function);
  StmtResult body;
  {
    const Sema::CompoundScopeRAII compound(sema);
    const StmtResult statement =
        startsExpression() ? parseExpressionStatement(result) : parseStatement(parser);
    SmallVector<Stmt *, 1> statements;
    if (statement.isUsable())
      statements.push_back(statement.get());
    body = sema.ActOnCompoundStmt(place, parser.getCurToken().getLocation(), statements,
                                  /*isStmtExpr=*/false);
  }
  scope.Exit();
  sema.ActOnFinishFunctionBody(function, body.get());
  if (parser.getCurToken().getLocation() == place && !isAtEnd())
    parser.ConsumeAnyToken();

  sema.Consumer.HandleTopLevelDecl(DeclGroupRef(function));
  const ExprResult call = sema.BuildCallExpr(
      nullptr,
      sema.BuildDeclRefExpr(function, type, sema.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue,
                            place),
      place, {}, place);
  if (call.isUsable())
    run(call.get());
}

StmtResult InputParser::parseExpressionStatement(Result &result) {
  ExprResult expression = parser.ParseExpression();
  if (expression.isUsable() && isAtEnd())
    return sema.ActOnExprStmt(show(expression.get(), result), /*DiscardedValue=*/false);
  if (expression.isUsable() && parser.TryConsumeToken(tok::semi))
    return sema.ActOnExprStmt(expression);
  if (expression.isUsable())
    parser.Diag(parser.getEndOfPreviousToken(), diag::err_expected_semi_after_expr);
  parser.SkipUntil(tok::semi);
  return sema.ActOnExprStmtError();
}

/// Passes the value's address to the hook while the expression's temporaries are alive.
ExprResult InputParser::show(Expr *expression, Result &result) {
  ASTContext &context = sema.Context;
  const SourceLocation place = expression->getBeginLoc();
  ExprResult value = sema.CheckPlaceholderExpr(expression);
  if (!value.isUsable() || value.get()->containsErrors())
    return ExprError();
  result.type = value.get()->getType();
  if (result.type->isVoidType())
    return value;
  // A number or a pointer may have no address, as in a bit-field.
  if (!result.type->isRecordType() && !result.type->isConstantArrayType())
    value = sema.DefaultFunctionArrayLvalueConversion(value.get());
  if (!value.isUsable())
    return value;
  Expr *object = value.get();
  const QualType type = object->getType();
  if (object->isPRValue())
    object = sema.CreateMaterializeTemporaryExpr(type, object, /*BoundToLvalueReference=*/true);
  if (goal == Goal::Print)
    result.printer.emplace(sema, type, place);

  Expr *address = UnaryOperator::Create(context, object, UO_AddrOf, context.getPointerType(type),
                                        VK_PRValue, OK_Ordinary, place, false, {});
  LookupResult hook(sema, &context.Idents.get(showHook), place, Sema::LookupOrdinaryName);
  sema.LookupName(hook, sema.TUScope);
  const ExprResult callee = sema.BuildDeclarationNameExpr({}, hook, /*NeedsADL=*/false);
  return sema.BuildCallExpr(nullptr, callee.get(), place, address, place);
}

} // namespace hone::runtime
