#include "passes/DebugInfo.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace hone::passes {
namespace {

/// On a variable, the compile unit that describes it. Its own metadata doesn't say.
constexpr StringLiteral unitTag = "hone.unit";

bool isEmitted(const DICompileUnit *unit) {
  return unit && unit->getEmissionKind() != DICompileUnit::NoDebug &&
         unit->getFlags() != namesOnlyFlags;
}

DICompileUnit *unitOf(const DIGlobalVariable &variable, const Module &module) {
  if (auto *local = dyn_cast_if_present<DILocalScope>(variable.getScope()))
    return local->getSubprogram()->getUnit();
  if (auto *unit = dyn_cast_if_present<DICompileUnit>(variable.getScope()))
    return unit;
  // Of several, as in linked IR, any will do for a name in a namespace.
  return module.debug_compile_units().empty() ? nullptr : *module.debug_compile_units().begin();
}

/// The last word on each variable in the blocks that lead to `end`, going back while `isWanted`.
SmallVector<const DbgVariableRecord *> findLatest(const BasicBlock &end,
                                                  const DominatorTree &dominators,
                                                  function_ref<bool(BasicBlock &)> isWanted) {
  MapVector<DebugVariable, const DbgVariableRecord *> latest;
  for (auto *node = dominators.getNode(&end)->getIDom(); node && isWanted(*node->getBlock());
       node = node->getIDom())
    for (const Instruction &instruction : reverse(*node->getBlock()))
      for (const DbgRecord &record : reverse(instruction.getDbgRecordRange()))
        if (auto *value = dyn_cast<DbgVariableRecord>(&record))
          latest.try_emplace(DebugVariable(value), value);
  return to_vector(reverse(make_second_range(latest)));
}

/// What the variables hold as a loop starts, apart from those that depend on the way there.
SmallVector<const DbgVariableRecord *> findValuesOnEntry(const BasicBlock &header,
                                                         const DominatorTree &dominators) {
  SmallPtrSet<const DILocalVariable *, 16> setOnSomeWays;
  for (const Instruction &instruction : instructions(header.getParent()))
    if (const BasicBlock *block = instruction.getParent();
        !dominators.dominates(block, &header) && !dominators.dominates(&header, block))
      for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        setOnSomeWays.insert(record.getVariable());
  auto records = findLatest(header, dominators, [](BasicBlock &) { return true; });
  erase_if(records, [&](const DbgVariableRecord *record) {
    return record->hasArgList() || (setOnSomeWays.contains(record->getVariable()) &&
                                    !isa_and_present<PHINode>(record->getValue()));
  });
  return records;
}

void passOn(const DbgVariableRecord &record, BasicBlock &start,
            function_ref<Value *(Value &)> receive) {
  Value *value = record.getValue();
  if (value && !isa<Constant>(value))
    value = receive(*value);
  if (!value)
    return;
  DIExpression *expression = record.getExpression();
  // The slot is in the frame that called the copy.
  if (record.isDbgDeclare())
    expression = DIExpression::append(expression, dwarf::DW_OP_deref);
  start.insertDbgRecordBefore(DbgVariableRecord::createDbgVariableRecord(
                                  value, record.getVariable(), expression, record.getDebugLoc()),
                              start.getTerminator()->getIterator());
}

/// Moves the scopes and variables that `function` has from `parent` to its own subprogram.
void adoptScopes(Function &function, DISubprogram &parent) {
  ValueToValueMapTy map;
  map.MD()[&parent].reset(function.getSubprogram());
  const MetadataPredicate isShared = [&](const Metadata *node) {
    auto *scope = dyn_cast<DILocalScope>(node);
    return scope ? scope->getSubprogram() != &parent : isa<DIScope>(node);
  };
  ValueMapper mapper(map, RF_IgnoreMissingLocals, nullptr, nullptr, &isShared);
  for (Instruction &instruction : instructions(function)) {
    mapper.remapInstruction(instruction);
    mapper.remapDbgRecordRange(function.getParent(), instruction.getDbgRecordRange());
  }
}

} // namespace

void describeLike(const GlobalVariable &model, GlobalVariable &copy) {
  SmallVector<DIGlobalVariableExpression *, 1> descriptions;
  model.getDebugInfo(descriptions);
  for (DIGlobalVariableExpression *description : descriptions) {
    copy.addDebugInfo(description);
    MDNode *unit = model.getMetadata(unitTag);
    copy.setMetadata(unitTag,
                     unit ? unit : unitOf(*description->getVariable(), *model.getParent()));
  }
}

void forgetDebugValues(Function &function, function_ref<bool(const Value &)> isLost) {
  for (Instruction &instruction : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (any_of(record.location_ops(), [&](Value *value) { return value && isLost(*value); }))
        record.setKillLocation();
      if (record.isDbgAssign() && record.getAddress() && isLost(*record.getAddress()))
        record.setKillAddress();
    }
}

void describeLoopCopy(BasicBlock &header, Function &copy, function_ref<Value *(Value &)> receive) {
  Function &function = *header.getParent();
  DISubprogram *parent = function.getSubprogram();
  if (!parent)
    return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const Loop &loop = *loops.getLoopFor(&header);
  for (const DbgVariableRecord *record : findValuesOnEntry(header, dominators))
    passOn(*record, copy.front(), receive);
  forgetDebugValues(copy, [&](const Value &value) {
    auto *instruction = dyn_cast<Instruction>(&value);
    auto *argument = dyn_cast<Argument>(&value);
    return (instruction && instruction->getFunction() != &copy) ||
           (argument && argument->getParent() != &copy);
  });

  const DILocation *start = loop.getStartLoc().get();
  while (start && start->getInlinedAt())
    start = start->getInlinedAt();
  const unsigned line = start ? start->getLine() : parent->getLine();
  // Under the parent's name, a breakpoint on that would stop here too, as if it were called again.
  const auto all = loops.getLoopsInPreorder();
  const std::string name =
      (parent->getName() + ".loop" + Twine(find(all, &loop) - all.begin() + 1)).str();
  DIBuilder builder(*copy.getParent(), /*AllowUnresolved=*/false, parent->getUnit());
  DISubprogram *own = builder.createFunction(
      parent->getFile(), name, {}, parent->getFile(), line,
      builder.createSubroutineType(builder.getOrCreateTypeArray({nullptr})), line,
      DINode::FlagArtificial, DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized,
      nullptr, nullptr, nullptr, nullptr, {}, parent->getKeyInstructionsEnabled());
  builder.finalizeSubprogram(own);
  copy.setSubprogram(own);
  adoptScopes(copy, *parent);
}

void restateVariables(BasicBlock &exit, const DominatorTree &dominators,
                      function_ref<bool(BasicBlock &)> isInLoop,
                      function_ref<bool(Value &)> isKept) {
  const auto records = findLatest(exit, dominators, isInLoop);
  // Each goes first, ahead of what the block itself says.
  for (const DbgVariableRecord *record : reverse(records)) {
    if (!record->isDbgValue() || record->isKillLocation())
      continue;
    DbgVariableRecord *copy = record->clone();
    if (any_of(copy->location_ops(), [&](Value *value) {
          auto *instruction = dyn_cast<Instruction>(value);
          return instruction && isInLoop(*instruction->getParent()) && !isKept(*value);
        }))
      copy->setKillLocation();
    exit.insertDbgRecordBefore(copy, exit.getFirstInsertionPt());
  }
}

bool keepEmittedDebugInfo(Function &function) {
  const DISubprogram *subprogram = function.getSubprogram();
  if (subprogram && isEmitted(subprogram->getUnit()))
    return true;
  stripDebugInfo(function);
  return false;
}

void finishDebugInfo(Module &module, bool definesVariables) {
  SmallMapVector<DICompileUnit *, SmallVector<Metadata *>, 2> variablesOf;
  for (Function &function : module) {
    if (!keepEmittedDebugInfo(function))
      continue;
    variablesOf[function.getSubprogram()->getUnit()];
    // Code from other units may have been inlined.
    for (const Instruction &instruction : instructions(function))
      for (const DILocation *place = instruction.getDebugLoc().get(); place;
           place = place->getInlinedAt())
        variablesOf[place->getScope()->getSubprogram()->getUnit()];
  }

  for (GlobalVariable &variable : module.globals()) {
    if (!variable.hasMetadata())
      continue;
    SmallVector<DIGlobalVariableExpression *, 1> descriptions;
    variable.getDebugInfo(descriptions);
    auto *unit = cast_if_present<DICompileUnit>(variable.getMetadata(unitTag));
    variable.setMetadata(unitTag, nullptr);
    variable.eraseMetadata(LLVMContext::MD_dbg);
    if (!isEmitted(unit) || variable.isThreadLocal() ||
        (variable.isDeclarationForLinker() && variable.use_empty()))
      continue;
    // A static local is found only through its function, so it goes with that.
    for (DIGlobalVariableExpression *description : descriptions)
      if (definesVariables ? !isa_and_present<DILocalScope>(description->getVariable()->getScope())
                           : variablesOf.contains(unit)) {
        variable.addDebugInfo(description);
        variablesOf[unit].push_back(description);
      }
  }
  if (variablesOf.empty())
    return;

  NamedMDNode &list = *module.getOrInsertNamedMetadata("llvm.dbg.cu");
  list.clearOperands();
  for (auto &[unit, variables] : variablesOf) {
    list.addOperand(unit);
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), variables));
    unit->replaceImportedEntities(nullptr);
    unit->replaceMacros(nullptr);
    if (!definesVariables) {
      unit->replaceEnumTypes(nullptr);
      unit->replaceRetainedTypes(nullptr);
    }
  }
  if (!module.getDwarfVersion())
    module.addModuleFlag(Module::Max, "Dwarf Version", 5);
  if (!getDebugMetadataVersionFromModule(module))
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

} // namespace hone::passes
