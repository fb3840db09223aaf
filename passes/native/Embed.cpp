#include "passes/native/Embed.h"

#include "passes/Prepare.h"
#include "passes/native/CarriedModule.h"
#include "passes/native/Gates.h"
#include "passes/native/Movable.h"
#include "passes/native/Notes.h"
#include "passes/native/References.h"
#include "passes/native/Registration.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Compression.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

using namespace llvm;

namespace hone::passes {
namespace {

/// A guard on a pointer to a constant's start or end is sound only if that can't be meant for
/// another object, so a table whose address gets around is given a gap on each side.
bool needsGap(const GlobalObject &object) {
  return isa<GlobalVariable>(object) && object.hasLocalLinkage() && !object.hasComdat() &&
         !object.hasGlobalUnnamedAddr() && !object.getParent()->getNamedGlobal("llvm.used") &&
         !object.getParent()->getNamedGlobal("llvm.compiler.used");
}

void addGap(GlobalVariable &variable, GlobalVariable &note) {
  const Align alignment = variable.getDataLayout().getPreferredAlign(&variable);
  Constant *gap = Constant::getNullValue(
      ArrayType::get(Type::getInt8Ty(variable.getContext()), alignment.value()));
  Constant *contents =
      ConstantStruct::getAnon({gap, variable.getInitializer(), gap}, /*Packed=*/true);
  auto *padded = new GlobalVariable(*variable.getParent(), contents->getType(), /*isConstant=*/true,
                                    GlobalValue::InternalLinkage, contents);
  padded->takeName(&variable);
  padded->setAlignment(alignment);
  padded->copyMetadata(&variable, alignment.value());
  tieNote(note, *padded);
  variable.replaceAllUsesWith(
      IRBuilder<>(variable.getContext()).CreateStructGEP(contents->getType(), padded, 1));
  variable.eraseFromParent();
}

class Embedder {
public:
  Embedder(Module &module, FunctionAnalysisManager &analyses)
      : module(module), analyses(analyses) {}

  /// Returns whether there was anything to embed.
  bool run() {
    findMovable();
    if (gated.empty())
      return false;
    const CarriedModule carried(module, carriedObjects());
    createUnit(carried);
    SmallVector<GlobalValue *> notes;
    SmallVector<std::pair<GlobalVariable *, GlobalVariable *>> gaps;
    for (GlobalObject *object : movable) {
      if (isMergeable(*object))
        continue;
      GlobalVariable &note = describe(*object, carried);
      notes.push_back(&note);
      if (needsGap(*object))
        gaps.emplace_back(cast<GlobalVariable>(object), &note);
    }
    for (auto [variable, note] : gaps)
      addGap(*variable, *note);
    appendToCompilerUsed(module, notes);
    return true;
  }

private:
  void findMovable() {
    for (Function &function : module)
      if (isMovable(function))
        movable.insert(&function);
    // Native code starts from the prepared form too, so that it agrees with the later tiers.
    for (GlobalObject *object : movable) {
      auto &function = cast<Function>(*object);
      analyses.invalidate(function, PreparePass().run(function, analyses));
      siteCount += gated.try_emplace(&function, function, analyses).first->second.sites.size();
    }
    for (GlobalVariable &variable : module.globals())
      if (isMovable(variable))
        movable.insert(&variable);
  }

  SetVector<GlobalObject *> carriedObjects() const {
    SetVector<GlobalObject *> objects = movable;
    for (GlobalObject *object : movable)
      if (auto found = gated.find(object); found != gated.end())
        for (const FunctionGates::Site &site : found->second.sites)
          if (site.code)
            objects.insert(site.code);
    return objects;
  }

  GlobalVariable *createArray(Type *element, StringRef name) {
    ArrayType *type = ArrayType::get(element, std::max(siteCount, 1U));
    auto *array =
        new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::PrivateLinkage,
                           Constant::getNullValue(type), name);
    array->setSection(dataSection);
    return array;
  }

  void createUnit(const CarriedModule &carried) {
    LLVMContext &context = module.getContext();
    arrays = {createArray(Type::getInt8Ty(context), "hone.gates"),
              createArray(Type::getInt32Ty(context), "hone.counts"),
              createArray(PointerType::getUnqual(context), "hone.slots")};
    const SmallVector<char, 0> bitcode = carried.bitcode();
    SmallVector<uint8_t, 0> stored;
    compression::zstd::compress(arrayRefFromStringRef(toStringRef(bitcode)), stored);
    Constant *bytes = ConstantDataArray::get(context, stored);
    auto *blob = new GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, bytes, "hone.bitcode");
    // Apart from the program's own constants, its pages are never touched by a short run.
    blob->setSection(".hone.bitcode");

    Words words;
    words.add(*blob);
    words.add(stored.size());
    words.add(bitcode.size());
    for (GlobalVariable *array : {arrays.gates, arrays.counts, arrays.slots})
      words.add(*array);
    unit = &words.define(module, "hone.unit");
  }

  GlobalVariable &describe(GlobalObject &object, const CarriedModule &carried) {
    References references;
    for (auto [global, isOnlyCalled] : carried.referencesOf(object))
      references.addUse(*global, isOnlyCalled);
    references.addNamesOf(object);
    SmallVector<native::Site> sites;
    EntryOffsets offsets;
    if (auto found = gated.find(&object); found != gated.end()) {
      for (const auto &[parent, weight, code] : found->second.sites)
        sites.push_back({parent, weight, code ? carried.numberOf(*code) : native::noGlobal,
                         code ? code->getInstructionCount() : 0});
      offsets = found->second.insert(arrays, nextSite);
    }
    const bool hasGap = needsGap(object);

    Words words;
    words.add(*unit);
    words.add(carried.numberOf(object));
    words.add(ownAddress(object));
    for (uint32_t word : {uint32_t(offsets.body), uint32_t(offsets.countedBody), uint32_t(hasGap),
                          nextSite, uint32_t(sites.size()), uint32_t(references.all.size())})
      words.add(word);
    nextSite += sites.size();
    for (const native::Site &site : sites)
      for (uint32_t word : {site.parent, site.weight, site.global, site.size})
        words.add(word);
    for (auto [global, kind, target] : references.all) {
      words.add(carried.numberOf(*global));
      words.add(uint32_t(kind));
      words.add(*target);
    }
    return words.defineNote(native::NoteKind::Definition, object);
  }

  Module &module;
  FunctionAnalysisManager &analyses;
  SetVector<GlobalObject *> movable;
  std::map<const GlobalObject *, FunctionGates> gated;
  uint32_t siteCount = 0, nextSite = 0;
  SiteArrays arrays{};
  GlobalVariable *unit = nullptr;
};

} // namespace

PreservedAnalyses EmbedPass::run(Module &module, ModuleAnalysisManager &analyses) {
  if (!isSupported(module))
    return PreservedAnalyses::all();
  noteLibraryNames(module);
  auto &functionAnalyses =
      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  if (Embedder(module, functionAnalyses).run())
    addRegistration(module, agentPath);
  return PreservedAnalyses::none();
}

} // namespace hone::passes
