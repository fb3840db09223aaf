// What one instruction costs, and how constant operands change that.
#pragma once

#include "llvm/IR/InstrTypes.h"

namespace hone::passes {

class FoldScenario;

/// Whether `call` is one of the JIT's markers, which leave no code.
bool isMarker(const llvm::CallBase &call);

/// Rough cycles for an instruction that doesn't fold away, not counting a callee's body. With no
/// scenario, only literal operands are constants.
double cyclesOf(llvm::Instruction &instruction, const FoldScenario *scenario = nullptr);

/// How many operands are constants in the role of a condition, stride, size, shift, divisor or
/// callee.
unsigned countSteeringConstants(llvm::Instruction &instruction, const FoldScenario &scenario);

} // namespace hone::passes
