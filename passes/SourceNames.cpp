#include "passes/SourceNames.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr StringLiteral unknown = "...";
constexpr unsigned maximumDepth = 5;

const DIType *stripQualifiers(const DIType *type) {
  while (auto *derived = dyn_cast_if_present<DIDerivedType>(type)) {
    if (!is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                       dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_atomic_type},
                      derived->getTag()))
      break;
    type = derived->getBaseType();
  }
  return type;
}

/// Zero if it is unknown.
int64_t sizeOf(const DIType *type) {
  type = stripQualifiers(type);
  return type ? type->getSizeInBits() / 8 : 0;
}

/// Drops what the compiler added to a name, as in `width.addr.0` and `width12`.
std::string nameInIR(const Value &value) {
  StringRef name = value.getName().split('.').first;
  if (auto *instruction = dyn_cast<Instruction>(&value); instruction && !name.empty())
    if (const StringRef stem = name.rtrim("0123456789");
        instruction->getFunction()->getValueSymbolTable()->lookup(stem))
      name = stem;
  return demangle(name);
}

struct Expression {
  /// Whether `text` is the thing meant, a pointer to it, or the thing whose address is meant.
  enum Form { Itself, Pointee, Address };

  std::string spelling() const {
    return form == Itself ? text : (form == Pointee ? '*' : '&') + text;
  }

  void selectMember(StringRef name) {
    // A base class or an anonymous union is not spelled out.
    if (name.empty())
      return;
    const StringRef access = form == Pointee ? "->" : ".";
    text = text == "this" ? name.str() : (text + access + name).str();
    form = Itself;
  }

  void selectElement(StringRef index) {
    text = (form == Pointee ? "(*" + text + ")" : text) + "[" + index.str() + "]";
    form = Itself;
  }

  std::string text;
  /// May be null.
  const DIType *type = nullptr;
  Form form = Itself;
};

/// Some bytes of an object.
struct Part {
  int64_t offset = 0;
  int64_t size = 0;
  /// Values that add to the offset, each with its scale.
  SmallMapVector<Value *, APInt, 4> indices;
  /// Whether a structure of that size is meant, and not the scalar that fills it.
  bool isObject = false;
};

Expression describe(const Value &value, unsigned depth);

/// Takes the whole strides out of the part's offset, and spells their number.
std::string takeIndex(Part &part, int64_t stride, unsigned depth) {
  const int64_t constant = divideFloorSigned(part.offset, stride);
  part.offset -= constant * stride;
  SmallVector<std::string, 2> terms;
  part.indices.remove_if([&](const auto &index) {
    const int64_t scale = index.second.getSExtValue();
    if (scale % stride == 0)
      terms.push_back(scale == stride ? describe(*index.first, depth).spelling() : unknown.str());
    return scale % stride == 0;
  });
  if (constant || terms.empty())
    terms.push_back(itostr(constant));
  return join(terms, " + ");
}

bool enterArray(Expression &object, const DICompositeType &array, Part &part, unsigned depth) {
  SmallVector<int64_t, 2> strides{sizeOf(array.getBaseType())};
  const DINodeArray dimensions = array.getElements();
  for (size_t index = dimensions.size(); index > 1; --index) {
    auto *range = dyn_cast_if_present<DISubrange>(dimensions[index - 1]);
    auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
    strides.push_back(count ? strides.back() * count->getSExtValue() : 0);
  }
  if (strides.back() <= 0 || strides.front() < part.size)
    return false;
  for (int64_t stride : reverse(strides))
    object.selectElement(takeIndex(part, stride, depth));
  object.type = array.getBaseType();
  return true;
}

bool enterMember(Expression &object, const DICompositeType &record, Part &part) {
  // An empty base shares its place with others, and so do the members of a union.
  auto rank = [&](const DIDerivedType *member) {
    const int64_t size = sizeOf(member->getBaseType());
    return std::tuple(size > 0, size == part.size, member->getTag() == dwarf::DW_TAG_member, size);
  };
  const DIDerivedType *best = nullptr;
  for (const DINode *element : record.getElements()) {
    auto *member = dyn_cast_if_present<DIDerivedType>(element);
    if (!member || member->isStaticMember() || member->isBitField() || member->isVirtual() ||
        !is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, member->getTag()))
      continue;
    const int64_t offset = part.offset - int64_t(member->getOffsetInBits() / 8);
    const int64_t size = sizeOf(member->getBaseType());
    if (offset >= 0 && (!size || offset + part.size <= size) &&
        (!best || rank(member) > rank(best)))
      best = member;
  }
  if (!best)
    return false;
  part.offset -= best->getOffsetInBits() / 8;
  if (best->getName().starts_with("_vptr$"))
    object = {"typeid(" + object.spelling() + ")"};
  else
    object.selectMember(best->getName());
  object.type = best->getBaseType();
  return true;
}

/// Goes down through members and elements. Returns whether it got to the part.
bool narrow(Expression &object, Part &part, unsigned depth) {
  for (;;) {
    const bool fits = !part.offset && part.indices.empty() && sizeOf(object.type) == part.size;
    auto *composite = dyn_cast_if_present<DICompositeType>(stripQualifiers(object.type));
    if (!composite || (fits && part.isObject) ||
        !(composite->getTag() == dwarf::DW_TAG_array_type
              ? enterArray(object, *composite, part, depth)
              : enterMember(object, *composite, part)))
      return fits;
  }
}

/// The variable that holds a value or lies at its address. Those of the function's own source come
/// before those of inlined code, and then the first to be declared.
std::optional<Expression> findVariable(const Value &value) {
  SmallVector<DbgVariableRecord *> records;
  if (isa<Instruction, Argument>(value))
    findDbgUsers(const_cast<Value *>(&value), records);
  auto isAddress = [](const DbgVariableRecord *record) {
    return record->isDbgDeclare() || record->getExpression()->isDeref();
  };
  erase_if(records, [&](const DbgVariableRecord *record) {
    const DILocalVariable *variable = record->getVariable();
    return record->hasArgList() || record->getValue() != &value || variable->getName().empty() ||
           (variable->isArtificial() && !variable->isObjectPointer()) ||
           (record->getExpression()->isComplex() && !record->getExpression()->isDeref());
  });
  if (records.empty())
    return std::nullopt;
  auto rank = [](const DbgVariableRecord *record) {
    const DILocalVariable *variable = record->getVariable();
    return std::tuple(record->getDebugLoc().getInlinedAt() != nullptr, !variable->isParameter(),
                      variable->getLine(), variable->getName());
  };
  const DbgVariableRecord *record = *std::ranges::min_element(records, {}, rank);
  Expression variable{record->getVariable()->getName().str(), record->getVariable()->getType()};
  if (const auto fragment = record->getFragment()) {
    Part part{int64_t(fragment->OffsetInBits / 8), int64_t(fragment->SizeInBits / 8), {}};
    narrow(variable, part, 0);
  }
  if (isAddress(record))
    variable.form = Expression::Address;
  return variable;
}

/// What a pointer points to. If that is one of several, the index comes out of `part`.
Expression dereference(Expression pointer, Part &part, unsigned depth) {
  if (pointer.form == Expression::Address)
    return {pointer.text, pointer.type};
  auto *type = dyn_cast_if_present<DIDerivedType>(stripQualifiers(pointer.type));
  const DIType *pointee = type ? type->getBaseType() : nullptr;
  if (type && type->getTag() != dwarf::DW_TAG_pointer_type)
    return {pointer.spelling(), pointee};
  if (const int64_t stride = sizeOf(pointee)) {
    // Past the end of a structure may be its own flexible array.
    auto *record = dyn_cast<DICompositeType>(stripQualifiers(pointee));
    const bool isFlexible = record && any_of(record->getElements(), [](const DINode *element) {
                              auto *member = dyn_cast_if_present<DIDerivedType>(element);
                              return member && member->getTag() == dwarf::DW_TAG_member &&
                                     !sizeOf(member->getBaseType());
                            });
    if (const std::string index = isFlexible ? "0" : takeIndex(part, stride, depth); index != "0") {
      pointer.selectElement(index);
      return {pointer.text, pointee};
    }
  }
  return {pointer.spelling(), pointee, Expression::Pointee};
}

Expression describeMemory(const Value &address, Part part, const DataLayout &dataLayout,
                          unsigned depth) {
  const Value *base = &address;
  APInt offset(64, 0);
  for (auto *step = dyn_cast<GEPOperator>(base);
       step && !findVariable(*step) && step->collectOffset(dataLayout, 64, part.indices, offset);
       step = dyn_cast<GEPOperator>(base))
    base = step->getPointerOperand();
  part.offset = offset.getSExtValue();

  const Expression pointer = describe(*base, depth);
  Expression object = dereference(pointer, part, depth);
  if (narrow(object, part, depth))
    return object;
  // The type is unknown. Clang names the address of a member, unless that is the first.
  auto *step = dyn_cast<GEPOperator>(&address);
  if (step && step->hasName() && step->getSourceElementType()->isStructTy()) {
    if (pointer.text == unknown || StringRef(pointer.text).starts_with("argument "))
      return {nameInIR(*step)};
    object.selectMember(nameInIR(*step));
  } else if (part.offset || !part.indices.empty()) {
    if (object.form == Expression::Pointee)
      object.form = Expression::Itself;
    object.selectElement(unknown);
  }
  object.type = nullptr;
  return object;
}

/// `rows.size()`, or `setting(...)`.
Expression describeCall(const CallBase &call, unsigned depth) {
  const Function *callee = call.getCalledFunction();
  if (!callee)
    return {describe(*call.getCalledOperand(), depth).text + "(...)"};
  const std::string symbol = callee->getName().split('.').first.str();
  std::string name = symbol;
  size_t arguments = call.arg_size();
  if (ItaniumPartialDemangler parts; !parts.partialDemangle(symbol.c_str()) && parts.isFunction()) {
    name = std::unique_ptr<char, decltype(&free)>(parts.getFunctionBaseName(nullptr, nullptr), free)
               .get();
    // Only a member can be `const`.
    if (parts.hasFunctionQualifiers() && arguments) {
      const Part whole{0, int64_t(call.getParamDereferenceableBytes(0)), {}, /*isObject=*/true};
      Expression object =
          describeMemory(*call.getArgOperand(0), whole, call.getDataLayout(), depth);
      if (name == "operator[]" && arguments == 2) {
        object.selectElement(describe(*call.getArgOperand(1), depth).spelling());
        return {object.text, nullptr,
                call.getRetDereferenceableBytes() ? Expression::Address : Expression::Itself};
      }
      object.selectMember(name);
      name = object.text;
      --arguments;
    }
  }
  return {name + (arguments ? "(...)" : "()")};
}

StringRef symbolOf(const Instruction &operation) {
  switch (operation.getOpcode()) {
  case Instruction::Add:
  case Instruction::FAdd:
    return "+";
  case Instruction::Sub:
  case Instruction::FSub:
    return "-";
  case Instruction::Mul:
  case Instruction::FMul:
    return "*";
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::FDiv:
    return "/";
  case Instruction::SRem:
  case Instruction::URem:
    return "%";
  case Instruction::Shl:
    return "<<";
  case Instruction::LShr:
  case Instruction::AShr:
    return ">>";
  case Instruction::And:
    return "&";
  case Instruction::Or:
    return "|";
  case Instruction::Xor:
    return "^";
  case Instruction::ICmp:
    if (auto &comparison = cast<ICmpInst>(operation); comparison.isEquality())
      return comparison.getPredicate() == CmpInst::ICMP_EQ ? "==" : "!=";
    return {};
  default:
    return {};
  }
}

Expression describeGlobal(const GlobalValue &global) {
  SmallVector<DIGlobalVariableExpression *, 1> descriptions;
  if (auto *variable = dyn_cast<GlobalVariable>(&global))
    variable->getDebugInfo(descriptions);
  const DIGlobalVariable *variable =
      descriptions.empty() ? nullptr : descriptions.front()->getVariable();
  // Clang describes a virtual table as a variable too.
  if (!variable || variable->getName().empty() || variable->getName() == "_vtable$")
    return {nameInIR(global), nullptr, Expression::Address};
  return {variable->getName().str(), variable->getType(), Expression::Address};
}

Expression describeInstruction(const Instruction &instruction, unsigned depth) {
  const DataLayout &dataLayout = instruction.getDataLayout();
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    const auto size = int64_t(dataLayout.getTypeStoreSize(load->getType()).getKnownMinValue());
    Expression object =
        describeMemory(*load->getPointerOperand(), {0, size, {}}, dataLayout, depth);
    if (!object.type && load->getName().starts_with("vtable"))
      return {"typeid(" + object.spelling() + ")"};
    return object;
  }
  // `int width = strtol(...)` has a conversion between the value and its variable.
  if (instruction.hasOneUse() && isa<CastInst>(instruction.user_back()))
    if (std::optional<Expression> variable = findVariable(*instruction.user_back()))
      return *variable;
  if (isa<CastInst, FreezeInst>(instruction))
    return describe(*instruction.getOperand(0), depth);
  if (auto *call = dyn_cast<CallBase>(&instruction)) {
    if (call->getIntrinsicID() == Intrinsic::threadlocal_address)
      return describe(*call->getArgOperand(0), depth);
    if (!call->getIntrinsicID() && !call->isInlineAsm())
      return describeCall(*call, depth);
  }
  if (const StringRef symbol = symbolOf(instruction); !symbol.empty()) {
    auto operand = [&](unsigned index) {
      const std::string text = describe(*instruction.getOperand(index), depth).spelling();
      return StringRef(text).contains(' ') ? "(" + text + ")" : text;
    };
    return {operand(0) + " " + symbol.str() + " " + operand(1)};
  }
  // The other names in IR are those of Clang's temporaries.
  if (isa<AllocaInst, PHINode>(instruction) && !nameInIR(instruction).empty() &&
      !instruction.getName().starts_with("cond"))
    return {nameInIR(instruction), nullptr,
            isa<AllocaInst>(instruction) ? Expression::Address : Expression::Itself};
  return {unknown.str()};
}

Expression describe(const Value &value, unsigned depth) {
  if (std::optional<Expression> variable = findVariable(value))
    return *variable;
  if (auto *global = dyn_cast<GlobalValue>(&value))
    return describeGlobal(*global);
  if (auto *integer = dyn_cast<ConstantInt>(&value))
    return {toString(integer->getValue(), 10, /*Signed=*/true)};
  if (auto *argument = dyn_cast<Argument>(&value)) {
    const Attribute given =
        argument->getParent()->getAttributes().getParamAttr(argument->getArgNo(), nameTag);
    const std::string name = given.isValid() ? given.getValueAsString().str() : nameInIR(value);
    return {name.empty() ? "argument " + utostr(argument->getArgNo() + 1) : name};
  }
  auto *instruction = dyn_cast<Instruction>(&value);
  return instruction && depth < maximumDepth ? describeInstruction(*instruction, depth + 1)
                                             : Expression{unknown.str()};
}

} // namespace

std::string nameOf(const Value &value) {
  const std::string name = describe(value, 0).spelling();
  return StringRef(name).ltrim("*&") == unknown ? "a value" : name;
}

} // namespace hone::passes
