// What can be told about a resolver's choice without knowing the CPU.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

#include <map>

namespace hone::passes {

/// The versions of a module's multiversioned functions, by falling priority. Priorities and
/// conditions are read from Clang's resolvers, so they are the ones that apply at run time.
class VersionOrder {
public:
  explicit VersionOrder(llvm::Module &module);

  /// The version that `resolver` returns on every CPU on which `caller` runs, or null.
  llvm::Function *onlyChoice(llvm::Function &resolver, llvm::Function &caller) const;

  /// Says that some bits of the CPU's variables, by name and position, all have given values.
  using Condition = std::map<std::pair<std::string, uint64_t>, bool>;

  struct Version {
    llvm::Function *function;
    Condition condition;
  };

private:
  llvm::DenseMap<llvm::Function *, std::vector<Version>> versionsByResolver;
  /// For each version that runs only if its resolver chose it, that resolver.
  llvm::DenseMap<llvm::Function *, llvm::Function *> chosenBy;
};

} // namespace hone::passes
