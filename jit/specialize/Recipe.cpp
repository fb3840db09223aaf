#include "jit/specialize/Recipe.h"

#include "jit/Lookup.h"
#include "jit/compile/Importer.h"
#include "jit/compile/Toolchain.h"
#include "jit/compile/UnitReader.h"
#include "passes/Labels.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace hone::jit {
namespace {

constexpr StringLiteral copySuffix = ".hone.copy";

/// Builds a recipe's IR from the program's.
class Builder {
public:
  Builder(const Recipe &recipe, Compiler &compiler)
      : recipe(recipe), compiler(compiler), sources(compiler.sources),
        memory{std::bind_front(&Builder::read, this), std::bind_front(&Builder::locate, this)} {}

  Expected<std::unique_ptr<Module>> run(Toolchain &toolchain) {
    const Symbol &symbol = definitionOf(*sources.table.find(recipe.function));
    if (Error error = extractCopy(symbol).moveInto(module))
      return error;
    // Recursive calls keep going to the copy, since their arguments differ.
    ValueToValueMapTy map;
    Function &root = *CloneFunction(copyOf(symbol), map);
    root.setName(specializedName);
    root.setLinkage(GlobalValue::ExternalLinkage);
    passes::fixArguments(root, recipe.arguments,
                         module->getOrInsertFunction(genericName, root.getFunctionType()));
    passes::PartialEvaluation{memory, std::bind_front(&Builder::import, this),
                              toolchain.shouldContinue}
        .run(root, toolchain.optimizingGenerator().machine());
    for (Function &function : *module)
      if (function.getName().ends_with(copySuffix))
        function.setLinkage(GlobalValue::InternalLinkage);
    return std::move(module);
  }

private:
  /// The program's own constants, such as its virtual tables, are as good as frozen.
  ArrayRef<uint8_t> read(uint64_t address) const {
    const Symbol *constant = sources.findByAddress(address);
    if (!constant || constant->isCallable)
      return recipe.read(address);
    return {reinterpret_cast<const uint8_t *>(address),
            static_cast<const uint8_t *>(constant->address) + constant->size};
  }

  uint64_t locate(const GlobalVariable &variable) const {
    const Symbol *symbol = sources.table.find(variable.getName());
    return symbol && !symbol->isThreadLocal ? reinterpret_cast<uint64_t>(symbol->address) : 0;
  }

  Function *copyOf(const Symbol &symbol) const {
    return module->getFunction((symbol.name + copySuffix).str());
  }

  Expected<std::unique_ptr<Module>> extractCopy(const Symbol &symbol) {
    std::vector<std::string> imported;
    return importHotCode(
        compiler,
        {&symbol, 0, (symbol.name + copySuffix).str(), [](const Symbol &) { return std::nullopt; }},
        imported);
  }

  /// A callee that can't be read is simply called, and fails if that call ever happens.
  size_t sizeOf(const Symbol &symbol) {
    auto [entry, isNew] = sizes.try_emplace(&symbol, SIZE_MAX);
    const bool hasBody = symbol.kind == Symbol::Kind::Function ||
                         (symbol.isCallable && symbol.strength == Symbol::Strength::InlineOnly);
    if (isNew && hasBody)
      if (const auto prepared = expectedToOptional(compiler.extractPrepared(symbol)))
        if (const Function &body = *(*prepared)->getFunction(symbol.name);
            !body.hasFnAttribute(noSpecializeTag) && (*prepared)->getModuleInlineAsm().empty())
          entry->second = body.getInstructionCount();
    return entry->second;
  }

  Function *import(Constant &callee, unsigned size) {
    StringRef name = callee.getName();
    name.consume_back(copySuffix);
    const Symbol *symbol =
        isa<Function>(callee) ? sources.table.find(name)
                              : sources.findByAddress(memory.addressOf(callee, sources.dataLayout));
    if (!symbol || sizeOf(*symbol) > size)
      return nullptr;
    if (!copyOf(*symbol))
      if (auto extracted = expectedToOptional(extractCopy(*symbol)))
        llvm::Linker::linkModules(*module, std::move(*extracted));
    return copyOf(*symbol);
  }

  const Recipe &recipe;
  Compiler &compiler;
  const Sources &sources;
  const passes::FrozenMemory memory;
  std::unique_ptr<Module> module;
  DenseMap<const Symbol *, size_t> sizes;
};

} // namespace

Expected<Recipe> Recipe::create(const Symbol &function, const Signature &signature,
                                const SpecializationRequest &request) {
  const Symbol &definition = definitionOf(function);
  if (definition.kind != Symbol::Kind::Function)
    return createStringError("cannot specialize '" + demangle(function.name) +
                             "': it is not an ordinary function of the module's IR");
  Recipe recipe{function.name.str(), {}, {}};
  for (const auto &[parameter, value] : request.arguments) {
    Expected<unsigned> index = signature.locate(parameter, value.size, definition.signature);
    if (!index)
      return index.takeError();
    recipe.arguments.push_back({*index, value.bits});
  }
  AddressRanges merged;
  for (ArrayRef<uint8_t> range : request.frozen)
    merged.insert(
        {reinterpret_cast<uint64_t>(range.begin()), reinterpret_cast<uint64_t>(range.end())});
  for (const AddressRange &range : merged)
    recipe.frozen.try_emplace(range.start(), reinterpret_cast<const char *>(range.start()),
                              range.size());
  return recipe;
}

ArrayRef<uint8_t> Recipe::read(uint64_t address) const {
  const auto after = frozen.upper_bound(address);
  if (after == frozen.begin())
    return {};
  const auto &[start, bytes] = *std::prev(after);
  return arrayRefFromStringRef(StringRef(bytes).substr(address - start));
}

Expected<Code> Recipe::compile(Compiler &compiler, Toolchain &toolchain) const {
  Code code;
  if (Error error = compiler.guarded([&]() -> Error {
        Expected<std::unique_ptr<Module>> built = Builder(*this, compiler).run(toolchain);
        if (!built)
          return built.takeError();
        Module &module = **built;
        passes::SpecializationLog log;
        toolchain.optimization().optimize(module, {.log = &log});
        if (!toolchain.shouldContinue())
          return Error::success();
        for (Function &function : module)
          passes::raiseComputedGotos(function);
        compiler.lowerReferences(module, /*callThroughSlots=*/true);
        for (GlobalValue &global : module.global_values())
          if (global.isDeclarationForLinker())
            global.setDSOLocal(false);
        compiler.generate(definitionOf(*compiler.sources.table.find(function)), module,
                          toolchain.optimizingGenerator(), code);
        return Error::success();
      }))
    return error;
  return code;
}

} // namespace hone::jit
