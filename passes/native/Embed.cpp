#include "passes/native/Embed.h"

#include "passes/Prepare.h"
#include "passes/native/CarriedModule.h"
#include "passes/native/Gates.h"
#include "passes/native/Movable.h"
#include "passes/native/Notes.h"
#include "passes/native/Registration.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Compression.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

using namespace llvm;

namespace hone::passes {
namespace {

using native::Reference;

/// A guard on a pointer to a constant's start is sound only if that can't be the end of another
/// object, so a table whose address gets around is given a gap before it.
bool needsGap(const GlobalObject &object) {
  return isa<GlobalVariable>(object) && object.hasLocalLinkage() && !object.hasComdat() &&
         !object.hasGlobalUnnamedAddr() && !object.getParent()->getNamedGlobal("llvm.used") &&
         !object.getParent()->getNamedGlobal("llvm.compiler.used");
}

void addGap(GlobalVariable &variable, GlobalVariable &note) {
  const Align alignment = variable.getDataLayout().getPreferredAlign(&variable);
  Constant *gap = Constant::getNullValue(
      ArrayType::get(Type::getInt8Ty(variable.getContext()), alignment.value()));
  Constant *contents = ConstantStruct::getAnon({gap, variable.getInitializer()}, /*Packed=*/true);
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

  /// Each kind asks of the linker only what the native code does, so it runs no resolver again,
  /// and binds no symbol sooner.
  static void addReference(Words &words, uint32_t number, GlobalValue &global, bool isOnlyCalled) {
    words.add(number);
    auto *function = dyn_cast<Function>(&global);
    if (global.isDSOLocal() && !global.hasExternalWeakLinkage() &&
        !(isOnlyCalled && global.isDeclaration())) {
      words.add(uint32_t(isOnlyCalled && isa<GlobalIFunc>(global) ? Reference::Kind::Call
                                                                  : Reference::Kind::Direct));
      words.add(global);
    } else if (isOnlyCalled && !global.hasExternalWeakLinkage() &&
               global.getValueType()->isFunctionTy() &&
               !(function && function->hasFnAttribute(Attribute::NonLazyBind))) {
      words.add(uint32_t(Reference::Kind::Call));
      words.add(*DSOLocalEquivalent::get(&global));
    } else {
      words.add(uint32_t(Reference::Kind::Indirect));
      words.addIndirect(global);
    }
  }

  /// Another file may take over an exported name. The JIT has to know, before it inlines.
  static void addExportedNames(GlobalValue &global, SmallVectorImpl<CarriedModule::Reference> &to) {
    if (!global.isDSOLocal())
      to.push_back({&global, /*isOnlyCalled=*/false});
    for (User *user : global.users())
      // Clang's own resolvers have no effects, so one more run does no harm.
      if (isa<GlobalAlias>(user) ||
          (isa<GlobalIFunc>(user) && global.getName().ends_with(".resolver")))
        addExportedNames(cast<GlobalValue>(*user), to);
  }

  /// Its own address, whatever the dynamic linker makes of its name.
  static Constant &ownAddress(GlobalObject &object) {
    if (object.isDSOLocal())
      return object;
    return *GlobalAlias::create(GlobalValue::PrivateLinkage, "hone.own", &object);
  }

  GlobalVariable &describe(GlobalObject &object, const CarriedModule &carried) {
    SmallVector<CarriedModule::Reference> references = carried.referencesOf(object);
    addExportedNames(object, references);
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
                          nextSite, uint32_t(sites.size()), uint32_t(references.size())})
      words.add(word);
    nextSite += sites.size();
    for (const native::Site &site : sites)
      for (uint32_t word : {site.parent, site.weight, site.global, site.size})
        words.add(word);
    for (auto [global, isOnlyCalled] : references)
      addReference(words, carried.numberOf(*global), *global, isOnlyCalled);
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
