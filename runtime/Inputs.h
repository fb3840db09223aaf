// What a host gives a module or a session.
#pragma once

#include "runtime/Runtime.h"

namespace hone::runtime {

class Module;

struct Inputs {
  /// Fails if one has been unloaded.
  llvm::Expected<std::vector<std::shared_ptr<Module>>> holdModules() const;
  /// Says which names come from the host, and from the modules that `holdModules` gave.
  jit::LibraryInputs describeHost(const Runtime &runtime,
                                  llvm::ArrayRef<std::shared_ptr<Module>> modules) const;

  /// A compiler's command line.
  std::vector<std::string> arguments;
  /// The contents of those of its files that are in memory.
  llvm::StringMap<std::string> buffers;
  llvm::StringMap<void *> definitions;
  std::vector<std::weak_ptr<Module>> linkedModules;
  bool seesProcess = true;
  /// Somewhere in the host's code.
  const void *caller = nullptr;
};

} // namespace hone::runtime
