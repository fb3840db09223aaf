#include "jit/native/NativeSymbols.h"

#include "jit/compile/UnitReader.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace hone::jit {
namespace {

using Kind = Symbol::Kind;
using Strength = Symbol::Strength;

class NativeSymbolReader {
public:
  NativeSymbolReader(Compiler &compiler, Image &image)
      : compiler(compiler), image(image), table(compiler.sources.table) {}

  Expected<std::vector<Symbol *>> run(passes::CpuModel &cpu) {
    if (Error error = compiler.guarded([&] { return openUnits(); }))
      return error;
    for (const Image::Reference &reference : image.references)
      for (passes::CpuVariable &variable : cpu.variables)
        if (globals[reference.unit][reference.global]->getName() == variable.name)
          image.read(reference.address, variable.bytes);
    dropDiscarded();
    if (Error error = compiler.readUnits())
      return error;
    for (auto [name, module] : zip(table.unitNames, modules))
      name = module->getSourceFileName();
    if (Error error = table.resolveAliases())
      return error;
    if (Error error = placeReferences())
      return error;
    std::vector<Symbol *> functions = placeDefinitions();
    settle();
    return functions;
  }

private:
  Error openUnits() {
    for (unsigned unit = 0; unit < compiler.sources.units.size(); ++unit) {
      Expected<Module &> module = compiler.reader().open(unit);
      if (!module)
        return module.takeError();
      modules.push_back(&*module);
      std::vector<GlobalValue *> &numbered = globals.emplace_back();
      for (GlobalValue &global : module->global_values())
        if (!global.getName().starts_with("llvm."))
          numbered.push_back(&global);
    }
    return Error::success();
  }

  Symbol &symbolOf(uint32_t unit, uint32_t global) const {
    return table.of(*globals[unit][global], unit);
  }

  /// The linker kept one copy of each inline function, and with it that copy's note.
  void dropDiscarded() {
    DenseSet<const GlobalValue *> kept;
    for (const Image::Definition &definition : image.definitions)
      kept.insert(globals[definition.unit][definition.global]);
    for (Module *module : modules)
      for (GlobalObject &object : concat<GlobalObject>(module->functions(), module->globals())) {
        if (object.isDeclaration() || object.hasLocalLinkage() || kept.contains(&object))
          continue;
        if (auto *function = dyn_cast<Function>(&object))
          function->deleteBody();
        else
          cast<GlobalVariable>(object).setInitializer(nullptr);
        object.setLinkage(GlobalValue::ExternalLinkage);
      }
  }

  Error placeReferences() {
    DenseMap<const Symbol *, void *> callTargets;
    for (const Image::Reference &reference : image.references) {
      Symbol &symbol = symbolOf(reference.unit, reference.global);
      auto &known = reference.isOnlyForCalls ? callTargets : trueAddresses;
      if (known.try_emplace(&symbol, reference.address).first->second != reference.address)
        return createStringError("its files disagree on where '" + demangle(symbol.name) +
                                 "' is, as after --wrap");
      symbol.address = trueAddresses.lookup_or(&symbol, reference.address);
    }
    return Error::success();
  }

  bool isElsewhere(const Symbol &symbol, const void *address) const {
    return trueAddresses.contains(&symbol) && trueAddresses.lookup(&symbol) != address;
  }

  std::vector<Symbol *> placeDefinitions() {
    std::vector<Symbol *> functions(image.sites.size());
    for (const Image::Definition &definition : image.definitions) {
      Symbol &symbol = symbolOf(definition.unit, definition.global);
      if (symbol.unit != definition.unit)
        continue;
      if (isElsewhere(symbol, definition.address)) {
        // Every copy of an inline function means the same.
        if (symbol.strength == Strength::Weak)
          equivalent.insert(&symbol);
        continue;
      }
      symbol.address = definition.address;
      symbol.mayTouchPrevious = !definition.isIsolated;
      own.insert(&symbol);
      for (size_t site : seq(definition.firstSite, definition.firstSite + definition.siteCount))
        if (const uint32_t global = image.sites[site].global; global != native::noGlobal)
          own.insert(functions[site] = &symbolOf(definition.unit, global));
    }
    return functions;
  }

  /// A string has no note, since the linker may merge it with others.
  bool isPlainConstant(const Symbol &symbol) const {
    const GlobalVariable *variable =
        symbol.isLocal ? modules[symbol.unit]->getNamedGlobal(symbol.bodyName) : nullptr;
    return variable && !variable->isExternallyInitialized();
  }

  void makeExternal(Symbol &symbol) {
    symbol.kind = Kind::External;
    symbol.strength = equivalent.contains(&symbol) ? Strength::InlineOnly : Strength::Undefined;
    symbol.isConstant &= equivalent.contains(&symbol);
  }

  void settle() {
    for (Symbol &symbol : table.symbols) {
      symbol.isNative = true;
      symbol.isRequired = false;
      if (symbol.kind == Kind::Alias || own.contains(&symbol))
        continue;
      if (isPlainConstant(symbol))
        symbol.mayTouchPrevious = true;
      else
        makeExternal(symbol);
    }
    StringSet<> bound;
    for (Symbol &symbol : table.symbols) {
      if (symbol.kind != Kind::Alias)
        continue;
      if (symbol.target->kind != Kind::Function || isElsewhere(symbol, symbol.target->address))
        makeExternal(symbol);
      else
        bound.insert(sourceName(symbol.target->name));
    }
    erase_if(table.bindings,
             [&](const BindingReport &binding) { return !bound.contains(binding.version); });
  }

  Compiler &compiler;
  Image &image;
  SymbolTable &table;
  /// These have an element for each unit.
  std::vector<Module *> modules;
  std::vector<std::vector<GlobalValue *>> globals;
  /// Not those that are good only for calls.
  DenseMap<const Symbol *, void *> trueAddresses;
  DenseSet<const Symbol *> own, equivalent;
};

} // namespace

Expected<std::vector<Symbol *>> readNativeSymbols(Compiler &compiler, Image &image,
                                                  passes::CpuModel &cpu) {
  return NativeSymbolReader(compiler, image).run(cpu);
}

} // namespace hone::jit
