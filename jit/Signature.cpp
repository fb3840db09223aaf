#include "jit/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace hone::jit {
namespace {

constexpr StringLiteral other = "other", variadic = "...";
/// The result of a function whose first IR argument says where to put it.
constexpr StringLiteral inMemory = "sret";

/// Zero unless it is a scalar.
size_t sizeOf(StringRef type) {
  return StringSwitch<size_t>(type)
      .Cases({"i1", "i8"}, 1)
      .Case("i16", 2)
      .Cases({"i32", "float"}, 4)
      .Cases({"i64", "double"}, 8)
      .Case("ptr", sizeof(void *))
      .Default(0);
}

StringRef nameOf(const Type &type) {
  constexpr std::pair<unsigned, StringLiteral> integers[] = {
      {1, "i1"}, {8, "i8"}, {16, "i16"}, {32, "i32"}, {64, "i64"}};
  for (auto [width, name] : integers)
    if (type.isIntegerTy(width))
      return name;
  if (type.isFloatTy() || type.isDoubleTy())
    return type.isFloatTy() ? "float" : "double";
  return type.isPointerTy() ? "ptr" : type.isVoidTy() ? "void" : other;
}

Signature split(StringRef text) {
  const auto [result, rest] = text.split('(');
  Signature signature{text, result.trim(), {}};
  if (const StringRef list = rest.rsplit(')').first.trim(); !list.empty())
    for (StringRef parameter : llvm::split(list, ','))
      signature.parameters.push_back(parameter.trim());
  return signature;
}

/// How many parameters come before the first `other`, and after the last. Only those can be lined
/// up with IR arguments.
std::pair<size_t, size_t> countOuterScalars(ArrayRef<StringRef> parameters) {
  const size_t leading = find(parameters, other) - parameters.begin();
  const size_t trailing = find(reverse(parameters), other) - parameters.rbegin();
  return {leading, leading == parameters.size() ? 0 : trailing};
}

} // namespace

Expected<Signature> Signature::parse(StringRef text) {
  Signature signature = split(text);
  auto isValue = [](StringRef type) { return sizeOf(type) || type == other; };
  const ArrayRef fixed = ArrayRef(signature.parameters).drop_back(signature.isVariadic());
  if (!text.contains('(') || !text.ends_with(")") || !all_of(fixed, isValue) ||
      (!isValue(signature.result) && signature.result != "void"))
    return createStringError("'" + text + "' is not a signature such as 'void(ptr,i32,double)'");
  return signature;
}

std::string Signature::describe(const GlobalValue &global) {
  const auto &type = *cast<FunctionType>(global.getValueType());
  const auto *function = dyn_cast<Function>(&global);
  std::string result = nameOf(*type.getReturnType()).str();
  SmallVector<StringRef, 8> parameters;
  for (auto [index, parameter] : enumerate(type.params())) {
    if (function && index == 0 && function->hasParamAttribute(0, Attribute::StructRet))
      result = inMemory;
    else if (function && function->hasParamAttribute(index, Attribute::ByVal))
      parameters.emplace_back(other);
    else
      parameters.push_back(nameOf(*parameter));
  }
  if (type.isVarArg())
    parameters.emplace_back(variadic);
  if (function && function->getCallingConv() != CallingConv::C)
    result = "cc" + utostr(function->getCallingConv()) + " " + result;
  return result + "(" + join(parameters, ",") + ")";
}

bool Signature::isVariadic() const { return !parameters.empty() && parameters.back() == variadic; }

bool Signature::fits(StringRef calleeText) const {
  const Signature callee = split(calleeText);
  if (callee.result.starts_with("cc") || callee.isVariadic() != isVariadic() ||
      (result != callee.result && result != other))
    return false;
  const ArrayRef<StringRef> given = parameters, taken = callee.parameters;
  const auto [leading, trailing] = countOuterScalars(given);
  if (leading == given.size())
    return given == taken;
  // A structure takes no argument, one or two.
  const size_t structures = count(given, other);
  return taken.size() + structures >= given.size() && taken.size() <= given.size() + structures &&
         given.take_front(leading) == taken.take_front(leading) &&
         given.take_back(trailing) == taken.take_back(trailing);
}

Expected<unsigned> Signature::locate(unsigned parameter, size_t size, StringRef calleeText) const {
  auto refuse = [&](const Twine &reason) {
    return createStringError("cannot fix argument " + Twine(parameter) + " of '" + text +
                             "': " + reason);
  };
  if (isVariadic())
    return refuse("the function is variadic; specialize one that takes a va_list");
  if (parameter >= parameters.size() || !sizeOf(parameters[parameter]))
    return refuse("it is not an integer, a float, a double or a pointer");
  if (size != sizeOf(parameters[parameter]))
    return refuse("the value has " + Twine(size) + " bytes");
  const Signature callee = split(calleeText);
  const unsigned first = callee.result == inMemory;
  const auto [leading, trailing] = countOuterScalars(parameters);
  if (parameter < leading)
    return first + parameter;
  if (const size_t fromEnd = parameters.size() - parameter; fromEnd <= trailing)
    return first + callee.parameters.size() - fromEnd;
  return refuse("it lies between two structures, whose passing the IR doesn't describe");
}

} // namespace hone::jit
