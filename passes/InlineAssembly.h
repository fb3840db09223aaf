// The assembly in a function.
#pragma once

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

namespace hone::passes {

/// The text of each statement of inline assembly, in order.
inline llvm::SmallVector<llvm::StringRef> findInlineAssembly(const llvm::Function &function) {
  llvm::SmallVector<llvm::StringRef> texts;
  for (const llvm::Instruction &instruction : instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->isInlineAsm())
      texts.push_back(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString());
  return texts;
}

} // namespace hone::passes
