#include "passes/ThreadLocals.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

Value *computeAddress(GlobalVariable &descriptor, Instruction &position) {
  IRBuilder<> builder(&position);
  Value *offset = builder.CreateLoad(
      builder.getInt64Ty(),
      builder.CreatePtrAdd(&descriptor,
                           builder.getInt64(offsetof(ThreadLocalDescriptor, fixedOffset))));
  Value *fixed = builder.CreatePtrAdd(
      builder.CreateIntrinsic(Intrinsic::thread_pointer, {builder.getPtrTy()}, {}), offset);
  BasicBlock *head = position.getParent();
  Instruction *lookUp =
      SplitBlockAndInsertIfThen(builder.CreateIsNull(offset), &position, /*Unreachable=*/false,
                                MDBuilder(builder.getContext()).createBranchWeights(1, 8));

  builder.SetInsertPoint(lookUp);
  CallInst *dynamic =
      builder.CreateCall(position.getModule()->getOrInsertFunction(
                             "__tls_get_addr", builder.getPtrTy(), builder.getPtrTy()),
                         &descriptor);
  dynamic->setDoesNotThrow();

  builder.SetInsertPoint(&position);
  PHINode *address = builder.CreatePHI(builder.getPtrTy(), 2);
  address->addIncoming(fixed, head);
  address->addIncoming(dynamic, lookUp->getParent());
  return address;
}

} // namespace

void lowerThreadLocals(Module &module) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (!variable.isThreadLocal())
      continue;
    auto *descriptor = new GlobalVariable(
        module, ArrayType::get(Type::getInt8Ty(module.getContext()), sizeof(ThreadLocalDescriptor)),
        /*isConstant=*/true, GlobalValue::ExternalLinkage, nullptr,
        variable.getName() + descriptorSuffix);
    descriptor->setDSOLocal(true);

    convertUsersOfConstantsToInstructions({&variable});
    variable.removeDeadConstantUsers();
    while (!variable.use_empty()) {
      Use &use = *variable.use_begin();
      auto *user = cast<Instruction>(use.getUser());
      auto *intrinsic = dyn_cast<IntrinsicInst>(user);
      if (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address) {
        user->replaceAllUsesWith(computeAddress(*descriptor, *user));
        user->eraseFromParent();
      } else if (auto *phi = dyn_cast<PHINode>(user)) {
        Value *address = computeAddress(*descriptor, *phi->getIncomingBlock(use)->getTerminator());
        phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address);
      } else {
        use.set(computeAddress(*descriptor, *user));
      }
    }
    variable.eraseFromParent();
  }
}

} // namespace hone::passes
