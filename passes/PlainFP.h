// Constrained floating-point operations, as the plain ones that they equal in the default mode.
#pragma once

#include "llvm/IR/IntrinsicInst.h"

namespace hone::passes {

/// Whether a plain operation gives the same bits as `operation` when rounding is to nearest, even
/// if the compiler evaluates it, and nobody is looking at its exceptions.
bool hasPlainForm(const llvm::ConstrainedFPIntrinsic &operation);

/// Makes `function` an ordinary one, to be called only in the default mode. Each of its
/// constrained operations must have a plain form.
void makePlain(llvm::Function &function);

} // namespace hone::passes
