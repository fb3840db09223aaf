#include "passes/Retarget.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone::passes {
namespace {

bool holdsWideVector(const Type *type) {
  if (type->isVectorTy())
    return type->getScalarType()->isIntegerTy(1) || type->getScalarType()->isPointerTy() ||
           type->getPrimitiveSizeInBits().getKnownMinValue() > 128;
  return any_of(type->subtypes(), holdsWideVector);
}

bool passesWideVectors(const Function &function) {
  return holdsWideVector(function.getFunctionType()) ||
         any_of(instructions(function), [](const Instruction &instruction) {
           auto *call = dyn_cast<CallBase>(&instruction);
           return call && !isa<IntrinsicInst>(call) && !call->isInlineAsm() &&
                  (holdsWideVector(call->getType()) ||
                   any_of(call->args(), [](const Use &argument) {
                     return holdsWideVector(argument->getType());
                   }));
         });
}

} // namespace

void retarget(Function &function, StringRef cpu, StringRef features) {
  function.addFnAttr("tune-cpu", cpu);
  if (passesWideVectors(function))
    return;
  const StringRef own = function.getFnAttribute("target-features").getValueAsString();
  function.addFnAttr("target-features",
                     own.empty() ? features.str() : (features + "," + own).str());
}

} // namespace hone::passes
