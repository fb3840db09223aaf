#include "passes/plugin/FoldEstimatePrinter.h"

#include "passes/FoldEstimate.h"

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace hone::passes {
namespace {

constexpr StringLiteral assumeKey = "hone.assume";

Constant *assumedFor(const Argument &argument) {
  const Function &function = *argument.getParent();
  StringRef text =
      function.getAttributes().getParamAttr(argument.getArgNo(), assumeKey).getValueAsString();
  if (text.consume_front("@"))
    return function.getParent()->getNamedValue(text);
  SMDiagnostic ignored;
  return parseConstantValue(formatv("{0} {1}", *argument.getType(), text).str(), ignored,
                            *function.getParent());
}

Constant *assumedFor(const Instruction &instruction) {
  const MDNode *node = instruction.getMetadata(assumeKey);
  return node->getNumOperands() == 1 ? mdconst::dyn_extract_or_null<Constant>(node->getOperand(0))
                                     : nullptr;
}

SmallVector<Assumption> readAssumptions(Function &function) {
  SmallVector<Assumption> assumptions;
  auto add = [&](Value &value, Constant *constant) {
    if (constant && constant->getType() == value.getType())
      assumptions.push_back({&value, constant});
    else
      function.getContext().emitError(assumeKey + " on '" + value.getName() + "' in '" +
                                      function.getName() + "' is not a constant of its type");
  };
  for (Argument &argument : function.args())
    if (function.getAttributes().hasParamAttr(argument.getArgNo(), assumeKey))
      add(argument, assumedFor(argument));
  for (Instruction &instruction : instructions(function))
    if (instruction.hasMetadata(assumeKey))
      add(instruction, assumedFor(instruction));
  return assumptions;
}

} // namespace

PreservedAnalyses FoldEstimatePrinterPass::run(Module &module, ModuleAnalysisManager &analyses) {
  auto &functions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  FoldEstimator estimator([&](const BasicBlock &block) {
    auto &info =
        functions.getResult<BlockFrequencyAnalysis>(const_cast<Function &>(*block.getParent()));
    return static_cast<double>(info.getBlockFreq(&block).getFrequency()) /
           static_cast<double>(info.getEntryFreq().getFrequency());
  });
  for (Function &function : module) {
    const SmallVector<Assumption> assumptions = readAssumptions(function);
    if (assumptions.empty() || function.empty())
      continue;
    const auto [cost, saving, steers] = estimator.estimate(function, assumptions);
    outs() << formatv("{0}: saves {1:P0} of {2:F0} cycles, {3}\n", function.getName(),
                      saving > 0 ? saving / cost : 0, cost, steers ? "steers" : "steers nothing");
  }
  return PreservedAnalyses::all();
}

} // namespace hone::passes
