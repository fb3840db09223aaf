#include "passes/PlainFP.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// An instruction's opcode, or else an intrinsic.
struct PlainForm {
  unsigned opcode = 0;
  Intrinsic::ID intrinsic = Intrinsic::not_intrinsic;
};

PlainForm plainFormOf(const ConstrainedFPIntrinsic &operation) {
  switch (operation.getIntrinsicID()) {
#define INSTRUCTION(NAME, ARGUMENTS, ROUNDS, CONSTRAINED)                                          \
  case Intrinsic::CONSTRAINED:                                                                     \
    return {.opcode = Instruction::NAME};
#define FUNCTION(NAME, ARGUMENTS, ROUNDS, CONSTRAINED)                                             \
  case Intrinsic::CONSTRAINED:                                                                     \
    return {.intrinsic = Intrinsic::NAME};
#include "llvm/IR/ConstrainedOps.def"
  default:
    return {};
  }
}

Value *buildPlainForm(ConstrainedFPIntrinsic &operation) {
  IRBuilder<> builder(&operation);
  if (isa<FPMathOperator>(operation))
    builder.setFastMathFlags(operation.getFastMathFlags());
  const SmallVector<Value *, 3> operands(
      operation.arg_begin(), operation.arg_begin() + operation.getNonMetadataArgCount());
  const auto [opcode, intrinsic] = plainFormOf(operation);
  if (intrinsic != Intrinsic::not_intrinsic)
    return builder.CreateIntrinsic(operation.getType(), intrinsic, operands);
  if (auto *compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&operation))
    return builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]);
  if (Instruction::isCast(opcode))
    return builder.CreateCast(static_cast<Instruction::CastOps>(opcode), operands[0],
                              operation.getType());
  return builder.CreateNAryOp(opcode, operands);
}

} // namespace

bool hasPlainForm(const ConstrainedFPIntrinsic &operation) {
  // LLVM would fold or rewrite the others, such as `pow`, to results that libm doesn't give.
  static constexpr Intrinsic::ID exact[] = {
      Intrinsic::sqrt,    Intrinsic::fma,     Intrinsic::fmuladd,   Intrinsic::ceil,
      Intrinsic::floor,   Intrinsic::trunc,   Intrinsic::round,     Intrinsic::roundeven,
      Intrinsic::rint,    Intrinsic::lrint,   Intrinsic::llrint,    Intrinsic::lround,
      Intrinsic::llround, Intrinsic::ldexp,   Intrinsic::nearbyint, Intrinsic::minnum,
      Intrinsic::maxnum,  Intrinsic::minimum, Intrinsic::maximum};
  const auto [opcode, intrinsic] = plainFormOf(operation);
  const RoundingMode rounding = operation.getRoundingMode().value_or(RoundingMode::Dynamic);
  return operation.getExceptionBehavior() == fp::ebIgnore &&
         (rounding == RoundingMode::Dynamic || rounding == RoundingMode::NearestTiesToEven) &&
         (opcode != 0 || is_contained(exact, intrinsic));
}

void makePlain(Function &function) {
  function.removeFnAttr(Attribute::StrictFP);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *operation = dyn_cast<ConstrainedFPIntrinsic>(&instruction)) {
      Value *plain = buildPlainForm(*operation);
      plain->takeName(operation);
      operation->replaceAllUsesWith(plain);
      operation->eraseFromParent();
    } else if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isStrictFP()) {
      call->removeFnAttr(Attribute::StrictFP);
      // That attribute also kept a library call from being folded.
      if (!isa<IntrinsicInst>(call))
        call->addFnAttr(Attribute::NoBuiltin);
    }
  }
}

} // namespace hone::passes
