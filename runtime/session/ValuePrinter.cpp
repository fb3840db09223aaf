#include "runtime/session/ValuePrinter.h"

#include "jit/CallsProgram.h"
#include "runtime/session/Literals.h"
#include "runtime/session/Visibility.h"

#include "clang/AST/RecordLayout.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Lookup.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone::runtime {
namespace {

constexpr unsigned mostElements = 100, deepestNesting = 12;

struct Field {
  const FieldDecl *declaration;
  uint64_t bitOffset;
};

/// Those of its bases come first. Where a virtual base lies depends on the complete object.
void collectFields(const RecordDecl &record, uint64_t bitOffset, SmallVectorImpl<Field> &fields) {
  const ASTContext &context = record.getASTContext();
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  if (auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &specifier : derived->bases())
      if (const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
          !specifier.isVirtual())
        collectFields(*base, bitOffset + context.toBits(layout.getBaseClassOffset(base)), fields);
  for (const FieldDecl *field : record.fields())
    if (!field->isUnnamedBitField() && !field->isZeroSize(context))
      fields.push_back({field, bitOffset + layout.getFieldOffset(field->getFieldIndex())});
}

/// Nothing if they are a library's own business.
std::optional<SmallVector<Field>> visibleFields(const RecordDecl &record) {
  auto *object = dyn_cast<CXXRecordDecl>(&record);
  if (object && object->isLambda())
    return std::nullopt;
  SmallVector<Field> fields;
  collectFields(record, 0, fields);
  if (!object || !isInSystemHeader(record))
    return fields;
  auto isOffered = [](const Field &field) {
    return field.declaration->getAccess() == AS_public &&
           !field.declaration->getName().starts_with("_");
  };
  return !object->isDynamicClass() && all_of(fields, isOffered) ? std::optional(fields)
                                                                : std::nullopt;
}

/// What a library's thin wrapper holds: an atomic, a duration or a stack.
std::optional<Field> wrappedField(const RecordDecl &record) {
  SmallVector<Field> fields;
  collectFields(record, 0, fields);
  if (record.getIdentifier() && record.getName() == "priority_queue")
    fields.truncate(1);
  return fields.size() == 1 && isInSystemHeader(record) ? std::optional(fields.front())
                                                        : std::nullopt;
}

QualType partOf(const FunctionDecl &helper) { return helper.getReturnType()->getPointeeType(); }

bool hasMember(const RecordDecl &record, StringRef name) {
  return !record.lookup(&record.getASTContext().Idents.get(name)).empty();
}

} // namespace

std::string describeType(QualType type, const ASTContext &context) {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  std::string text = type.getCanonicalType().getAsString(policy);
  for (const auto &[from, to] : {std::pair<StringRef, StringRef>{"basic_string<char>", "string"},
                                 {"basic_string_view<char>", "string_view"},
                                 {"basic_ostream<char>", "ostream"}})
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at))
      text.replace(at, from.size(), to);
  return text;
}

ValuePrinter::ValuePrinter(Sema &sema, QualType type, SourceLocation place)
    : type(type), sema(sema), place(place) {
  prepare(type, 0);
}

void ValuePrinter::prepare(QualType part, unsigned depth) {
  part = sema.Context.getBaseElementType(part.getNonReferenceType());
  const CXXRecordDecl *record = part->getAsCXXRecordDecl();
  if (!record || depth > deepestNesting || !sema.isCompleteType(place, part))
    return;
  record = record->getDefinition();
  if (plans.contains(record))
    return;
  const Plan plan = plans[record] = makePlan(*record);
  for (const FunctionDecl *helper : plan.helpers)
    prepare(partOf(*helper), depth + 1);
  if (!plan.helpers.empty() || record->isUnion())
    return;
  if (const auto fields = visibleFields(*record))
    for (const Field &field : *fields)
      prepare(field.declaration->getType(), depth + 1);
  else if (const std::optional<Field> wrapped = wrappedField(*record))
    prepare(wrapped->declaration->getType(), depth + 1);
}

ValuePrinter::Plan ValuePrinter::makePlan(const CXXRecordDecl &record) {
  using Style = Plan::Style;
  const StringRef name =
      record.isInStdNamespace() || isInSystemHeader(record) ? record.getName() : "";
  const auto [helperName, style] =
      llvm::StringSwitch<std::pair<StringRef, Style>>(name)
          .Cases({"basic_string", "basic_string_view"}, {"__elements", Style::Text})
          .Case("tuple", {"__member", Style::List})
          .Case("variant", {"__alternative", Style::Single})
          .Case("optional", {"__content", Style::Single})
          .Cases({"unique_ptr", "shared_ptr", "reference_wrapper"}, {"__pointer", Style::Single})
          .Case("path", {"__native", Style::Single})
          .Default({"__elements", hasMember(record, "mapped_type") ? Style::Map : Style::List});
  unsigned count = 1;
  if (auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&record))
    if (const TemplateArgument &first = specialization->getTemplateArgs()[0];
        first.getKind() == TemplateArgument::Pack && helperName != "__elements")
      count = first.pack_size();
  Plan plan{style, {}};
  for (unsigned index = 0; index < count; ++index) {
    FunctionDecl *helper = findHelper(helperName, record, index);
    // A range of its own kind, such as a JSON value, may be its own element.
    if (!helper || partOf(*helper)->getAsCXXRecordDecl() == &record)
      return {};
    plan.helpers.push_back(helper);
  }
  for (FunctionDecl *helper : plan.helpers)
    sema.MarkFunctionReferenced(place, helper);
  return plan;
}

/// Resolves a call of the helper, which fails quietly if the class doesn't suit it.
FunctionDecl *ValuePrinter::findHelper(StringRef name, const CXXRecordDecl &record,
                                       unsigned index) {
  ASTContext &context = sema.Context;
  auto *helpers = context.getTranslationUnitDecl()
                      ->lookup(&context.Idents.get("__hone"))
                      .find_first<NamespaceDecl>();
  LookupResult found(sema, &context.Idents.get(name), place, Sema::LookupOrdinaryName);
  if (!helpers || !sema.LookupQualifiedName(found, helpers))
    return nullptr;
  const QualType selector = context.getConstantArrayType(context.CharTy, llvm::APInt(64, index + 1),
                                                         nullptr, ArraySizeModifier::Normal, 0);
  SmallVector<Expr *, 4> arguments;
  for (QualType argument :
       {context.getPointerType(context.getCanonicalTagType(&record).withConst()),
        QualType(context.NullPtrTy), QualType(context.NullPtrTy), context.getPointerType(selector)})
    arguments.push_back(new (context) OpaqueValueExpr(place, argument, VK_PRValue));

  const EnterExpressionEvaluationContext unevaluated(
      sema, Sema::ExpressionEvaluationContext::Unevaluated);
  const Sema::SFINAETrap trap(sema, /*WithAccessChecking=*/true);
  const ExprResult callee = sema.BuildDeclarationNameExpr({}, found, /*NeedsADL=*/false);
  auto *call = dyn_cast_if_present<CallExpr>(
      sema.BuildCallExpr(nullptr, callee.get(), place, arguments, place).get());
  return call && !trap.hasErrorOccurred() ? call->getDirectCallee() : nullptr;
}

SmallVector<FunctionDecl *> ValuePrinter::helpers() const {
  SmallVector<FunctionDecl *> all;
  for (const Plan &plan : make_second_range(plans))
    append_range(all, plan.helpers);
  return all;
}

class ValuePrinter::Writer {
public:
  Writer(const ValuePrinter &printer, AddressOf addressOf)
      : printer(printer), context(printer.sema.Context), addressOf(addressOf) {}

  void write(QualType type, const char *value) {
    const llvm::SaveAndRestore nesting(depth, depth + 1);
    if (auto *atomic = type->getAs<AtomicType>())
      type = atomic->getValueType();
    if (depth > deepestNesting)
      text += "...";
    else if (type->isReferenceType())
      write(type.getNonReferenceType(), *reinterpret_cast<const char *const *>(value));
    else if (const ConstantArrayType *array = context.getAsConstantArrayType(type))
      writeArray(array->getElementType(), array->getZExtSize(), value);
    else if (auto *vector = type->getAs<VectorType>(); vector && !type->isExtVectorBoolType())
      writeArray(vector->getElementType(), vector->getNumElements(), value);
    else if (auto *complex = type->getAs<ComplexType>())
      writeArray(complex->getElementType(), 2, value);
    else if (const RecordDecl *record = type->getAsRecordDecl(); record && record->getDefinition())
      writeRecord(*record->getDefinition(), value);
    else if (std::optional<std::string> literal = spellScalar(context, type, value))
      text += *literal;
    else
      text += '@' + spellAddress(value);
  }

  std::string text;

private:
  /// Writes the punctuation of a list.
  class List {
  public:
    explicit List(std::string &text) : text(text) { text += '{'; }
    ~List() { text += count ? " }" : "}"; }

    /// Returns false once the list is long enough.
    bool next() {
      text += count ? ", " : " ";
      if (++count > mostElements)
        text += "...";
      return count <= mostElements;
    }

  private:
    std::string &text;
    unsigned count = 0;
  };

  void writeArray(QualType element, uint64_t count, const char *value) {
    if (element->isAnyCharacterType() && !isByte(element)) {
      text += spellString(context, element, value, count);
      return;
    }
    List list(text);
    const uint64_t stride = context.getTypeSizeInChars(element).getQuantity();
    for (uint64_t index = 0; index < count && list.next(); ++index)
      write(element, value + index * stride);
  }

  void writeField(const Field &field, const char *object) {
    const QualType type = field.declaration->getType();
    if (field.declaration->isBitField())
      text += spellInteger(
          context, type, readBits(object, field.bitOffset, field.declaration->getBitWidthValue()));
    else
      write(type, object + field.bitOffset / 8);
  }

  void writeRecord(const RecordDecl &record, const char *value) {
    if (const Plan plan = printer.plans.lookup(&record); !plan.helpers.empty())
      return writeParts(plan, value);
    const auto fields = visibleFields(record);
    if (!fields) {
      if (const std::optional<Field> wrapped = wrappedField(record))
        return writeField(*wrapped, value);
      text += '@' + spellAddress(value);
      return;
    }
    List list(text);
    for (const Field &field : *fields) {
      if (!list.next())
        break;
      if (field.declaration->getIdentifier())
        text += ("." + field.declaration->getName() + " = ").str();
      // There is no telling which member of a union holds an object.
      if (record.isUnion() && !field.declaration->getType().isTriviallyCopyableType(context))
        text += "...";
      else
        writeField(field, value);
    }
  }

  using Visit = llvm::function_ref<bool(QualType, const char *)>;

  CALLS_PROGRAM void forEachPart(const Plan &plan, const char *value, Visit visit) {
    using Visitor = bool(void *, const char *);
    using Helper = void(const char *, Visitor *, void *, void *, void *);
    for (const FunctionDecl *helper : plan.helpers) {
      auto visitPart = [&](const char *part) { return visit(partOf(*helper), part); };
      reinterpret_cast<Helper *>(addressOf(*helper))(
          value,
          [](void *data, const char *part) {
            return (*static_cast<decltype(visitPart) *>(data))(part);
          },
          &visitPart, nullptr, nullptr);
    }
  }

  void writeParts(const Plan &plan, const char *value) {
    if (plan.style == Plan::Style::Text)
      return writeText(plan, value);
    if (plan.style == Plan::Style::Single) {
      const size_t before = text.size();
      forEachPart(plan, value, [&](QualType type, const char *part) {
        write(type, part);
        return true;
      });
      text += text.size() == before ? "nullopt" : "";
      return;
    }
    List list(text);
    forEachPart(plan, value, [&](QualType type, const char *part) {
      if (!list.next())
        return false;
      const RecordDecl *entry = plan.style == Plan::Style::Map ? type->getAsRecordDecl() : nullptr;
      if (const auto pair = entry ? visibleFields(*entry) : std::nullopt;
          pair && pair->size() == 2) {
        writeField(pair->front(), part);
        text += " => ";
        writeField(pair->back(), part);
      } else {
        write(type, part);
      }
      return true;
    });
  }

  void writeText(const Plan &plan, const char *value) {
    const QualType letter = partOf(*plan.helpers.front());
    const size_t width = context.getTypeSizeInChars(letter).getQuantity();
    std::string bytes;
    forEachPart(plan, value, [&](QualType, const char *part) {
      bytes.append(part, width);
      return bytes.size() <= longestString * width;
    });
    text += quote(bytes, width, '"');
  }

  const ValuePrinter &printer;
  const ASTContext &context;
  AddressOf addressOf;
  unsigned depth = 0;
};

std::string ValuePrinter::print(const void *value, AddressOf addressOf) const {
  Writer writer(*this, addressOf);
  writer.write(type, static_cast<const char *>(value));
  return std::move(writer.text);
}

} // namespace hone::runtime
