#include "passes/PinFloatingPoint.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/SimplifyLibCalls.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// The functions of libm that IEEE 754 doesn't require to be correctly rounded.
constexpr StringLiteral inexactFunctions[] = {
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cabs",  "cbrt",  "cos",
    "cosh", "erf",   "exp",  "exp10", "exp2", "expm1", "hypot", "log",   "log10", "log1p",
    "log2", "pow",   "powi", "sin",   "sinh", "tan",   "tanh",  "tgamma"};

bool hasFusedMultiplyAdd(const Function &function) {
  if (!function.getParent()->getTargetTriple().isX86())
    return true;
  const auto features = split(function.getFnAttribute("target-features").getValueAsString(), ',');
  return is_contained(features, "+fma") || is_contained(features, "+fma4");
}

Value *pinMultiplyAdd(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  builder.setFastMathFlags(call.getFastMathFlags());
  if (auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(&call)) {
    builder.setIsFPConstrained(true);
    builder.setDefaultConstrainedRounding(*constrained->getRoundingMode());
    builder.setDefaultConstrainedExcept(*constrained->getExceptionBehavior());
  }
  Value *left = call.getArgOperand(0), *right = call.getArgOperand(1);
  Value *addend = call.getArgOperand(2);
  Type *element = call.getType()->getScalarType();
  if ((element->isFloatTy() || element->isDoubleTy()) && hasFusedMultiplyAdd(*call.getFunction()))
    return builder.CreateFMA(left, right, addend);
  return builder.CreateFAdd(builder.CreateFMul(left, right), addend);
}

/// `pow` for `pow`, `powf` and `llvm.pow.f32`; empty for a call that gives exact results.
StringRef inexactFunction(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee || !call.getType()->isFPOrFPVectorTy() || call.hasApproxFunc() || call.isNoBuiltin())
    return {};
  StringRef name = callee->getName();
  if (callee->isIntrinsic()) {
    name = Intrinsic::getBaseName(callee->getIntrinsicID());
    name.consume_front("llvm.");
  } else if (!is_contained(inexactFunctions, name) &&
             (name.ends_with("f") || name.ends_with("l"))) {
    name = name.drop_back();
  }
  const auto *found = find(inexactFunctions, name);
  return found == std::end(inexactFunctions) ? StringRef() : StringRef(*found);
}

/// Replaces an intrinsic by the calls that the code generator would make for it.
Value *callLibrary(CallInst &call, StringRef function) {
  Type *element = call.getType()->getScalarType();
  if (!element->isFloatTy() && !element->isDoubleTy() && !element->isX86_FP80Ty())
    return nullptr;
  const unsigned precision = element->isFloatTy() ? 0 : element->isDoubleTy() ? 1 : 2;
  const std::string name = function == "powi"
                               ? std::array{"__powisf2", "__powidf2", "__powixf2"}[precision]
                               : (function + std::array{"f", "", "l"}[precision]).str();

  IRBuilder<> builder(&call);
  auto callOnLane = [&](unsigned lane) {
    SmallVector<Value *, 2> arguments;
    SmallVector<Type *, 2> types;
    for (Value *argument : call.args()) {
      const bool isVector = argument->getType()->isVectorTy();
      arguments.push_back(isVector ? builder.CreateExtractElement(argument, lane) : argument);
      types.push_back(arguments.back()->getType());
    }
    CallInst *result = builder.CreateCall(
        call.getModule()->getOrInsertFunction(name, FunctionType::get(element, types, false)),
        arguments);
    result->setDoesNotAccessMemory();
    for (auto kind : {Attribute::NoBuiltin, Attribute::NoUnwind, Attribute::WillReturn})
      result->addFnAttr(kind);
    return result;
  };
  auto *vector = dyn_cast<FixedVectorType>(call.getType());
  if (!vector)
    return callOnLane(0);
  Value *result = PoisonValue::get(vector);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
    result = builder.CreateInsertElement(result, callOnLane(lane), lane);
  return result;
}

/// Does what Clang would do with the call's literal arguments, as in `pow(x, 2)`.
Value *foldLiterals(CallInst &call, FunctionAnalysisManager &analyses) {
  if (none_of(call.args(), IsaPred<Constant>))
    return nullptr;
  Function &function = *call.getFunction();
  auto &library = analyses.getResult<TargetLibraryAnalysis>(function);
  if (Constant *folded = ConstantFoldInstruction(&call, call.getDataLayout(), &library))
    return folded;
  OptimizationRemarkEmitter remarks(&function, nullptr);
  IRBuilder<> builder(&call);
  Value *simplified = LibCallSimplifier(call.getDataLayout(), &library, nullptr, nullptr, nullptr,
                                        remarks, nullptr, nullptr)
                          .optimizeCall(&call, builder);
  return simplified == &call ? nullptr : simplified;
}

Value *pin(CallInst &call) {
  const Intrinsic::ID intrinsic = call.getIntrinsicID();
  if (intrinsic == Intrinsic::fmuladd || intrinsic == Intrinsic::experimental_constrained_fmuladd)
    return call.hasAllowContract() ? nullptr : pinMultiplyAdd(cast<IntrinsicInst>(call));
  const StringRef function = inexactFunction(call);
  if (function.empty())
    return nullptr;
  if (intrinsic != Intrinsic::not_intrinsic)
    return callLibrary(call, function);
  call.addFnAttr(Attribute::NoBuiltin);
  return nullptr;
}

bool replaceCalls(Function &function, function_ref<Value *(CallInst &)> replacement) {
  bool found = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->getType()->isFPOrFPVectorTy())
      continue;
    found = true;
    if (Value *value = replacement(*call)) {
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
  return found;
}

} // namespace

PreservedAnalyses PinFloatingPointPass::run(Function &function, FunctionAnalysisManager &analyses) {
  // Folding may leave other inexact calls, as `pow(2, x)` leaves `exp2(x)`, so it goes first.
  if (!replaceCalls(function, [&](CallInst &call) {
        return inexactFunction(call).empty() ? nullptr : foldLiterals(call, analyses);
      }))
    return PreservedAnalyses::all();
  replaceCalls(function, pin);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace hone::passes
