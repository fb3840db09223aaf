#include "runtime/Inputs.h"

#include "runtime/Module.h"

using namespace llvm;

namespace hone::runtime {

Expected<std::vector<std::shared_ptr<Module>>> Inputs::holdModules() const {
  std::vector<std::shared_ptr<Module>> modules;
  for (const std::weak_ptr<Module> &handle : linkedModules)
    if (!modules.emplace_back(handle.lock()))
      return createStringError("a module to link against has been unloaded");
  return modules;
}

jit::LibraryInputs Inputs::describeHost(const Runtime &runtime,
                                        ArrayRef<std::shared_ptr<Module>> modules) const {
  jit::LibraryInputs linked;
  linked.hostSymbols = runtime.definitions();
  for (const auto &[name, address] : definitions)
    linked.hostSymbols[name] = address;
  for (const std::shared_ptr<Module> &other : modules)
    linked.imports.emplace_back(std::bind_front(&jit::Library::exportSymbol, &other->library()));
  linked.seesProcess = seesProcess;
  linked.caller = caller;
  return linked;
}

} // namespace hone::runtime
