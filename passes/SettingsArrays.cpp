#include "passes/SettingsArrays.h"

#include "passes/Annotate.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr StringLiteral addressTag = "hone-address";
/// Marks the loads whose copies are to get notes.
constexpr StringLiteral elementTag = "hone.element";
constexpr unsigned longestArray = 16, unrolledSizeLimit = 1200;

std::optional<uint64_t> likelyAddress(const Value *base) {
  auto *argument = dyn_cast<Argument>(base);
  uint64_t address = 0;
  if (!argument || argument->getParent()
                       ->getAttributes()
                       .getParamAttr(argument->getArgNo(), addressTag)
                       .getValueAsString()
                       .getAsInteger(10, address))
    return std::nullopt;
  return address;
}

/// Tags the loop's loads of elements that would steer, and says whether there are any.
bool tagElements(const Loop &loop, const GuardBuilder &guards) {
  bool found = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load || !load->isSimple() || !load->getType()->isIntegerTy() ||
          !isObservable(*load->getType()) || loop.isLoopInvariant(load->getPointerOperand()) ||
          !likelyAddress(getUnderlyingObject(load->getPointerOperand())) ||
          !guards.estimate(*block->getParent(), {{load, ConstantInt::get(load->getType(), 1)}})
               .steers)
        continue;
      load->setMetadata(elementTag, MDNode::get(load->getContext(), {}));
      found = true;
    }
  return found;
}

void noteElements(Function &function, const SpecializeOptions &options) {
  for (const Note &note : findNotes(function))
    if (auto *load = dyn_cast<LoadInst>(note.value()); load && load->getMetadata(elementTag))
      note.call->eraseFromParent();
  for (Instruction &instruction : instructions(function)) {
    if (!instruction.getMetadata(elementTag))
      continue;
    instruction.setMetadata(elementTag, nullptr);
    int64_t offset = 0;
    const DataLayout &dataLayout = function.getDataLayout();
    const std::optional<uint64_t> address = likelyAddress(GetPointerBaseWithConstantOffset(
        getLoadStorePointerOperand(&instruction), offset, dataLayout));
    if (const std::optional<uint64_t> bits =
            address ? options.peek(*address + offset,
                                   dataLayout.getTypeStoreSize(instruction.getType()))
                    : std::nullopt)
      addNote(instruction, std::next(instruction.getIterator()),
              ConstantInt::get(instruction.getType(), *bits, /*IsSigned=*/false,
                               /*ImplicitTrunc=*/true));
  }
}

} // namespace

void setLikelyAddress(Argument &argument, uint64_t address) {
  argument.addAttr(Attribute::get(argument.getContext(), addressTag, std::to_string(address)));
}

bool noteSettingsArrays(Function &function, GuardBuilder &guards,
                        FunctionAnalysisManager &analyses) {
  if (!guards.options.peek || none_of(function.args(), [](Argument &argument) {
        return likelyAddress(&argument).has_value();
      }))
    return false;
  bool found = false;
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    // Without an outer loop, reading the array is as much work as guarding it.
    const unsigned trips = loop->getParentLoop() ? evolution.getSmallConstantTripCount(loop) : 0;
    if (trips == 0 || trips > longestArray + 1 ||
        trips * countInstructions({from_range, loop->blocks()}) > unrolledSizeLimit ||
        !tagElements(*loop, guards))
      continue;
    addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
    found = true;
  }
  if (!found)
    return false;
  FunctionPassManager passes;
  passes.addPass(createFunctionToLoopPassAdaptor(LoopFullUnrollPass(2, /*OnlyWhenForced=*/true)));
  passes.addPass(InstSimplifyPass());
  passes.addPass(SimplifyCFGPass(SimplifyCFGOptions().speculateBlocks(false)));
  passes.addPass(LoopSimplifyPass());
  passes.run(function, analyses);
  noteElements(function, guards.options);
  guards.invalidate(function);
  return true;
}

} // namespace hone::passes
