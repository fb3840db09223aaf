// An engine, with what the host told it.
#pragma once

#include "jit/Engine.h"
#include "runtime/Settings.h"

#include <mutex>

namespace hone::runtime {

/// Adds a definition, unless the name has one.
llvm::Error defineOnce(llvm::StringMap<void *> &definitions, llvm::StringRef name, void *address);

/// Its modules share ownership of it. All members are thread-safe.
class Runtime {
public:
  static llvm::Expected<std::shared_ptr<Runtime>> create(Settings settings);
  Runtime(Settings settings, std::unique_ptr<jit::Engine> engine)
      : settings(std::move(settings)), engine(std::move(engine)) {}

  llvm::Error define(llvm::StringRef name, void *address);
  llvm::StringMap<void *> definitions() const;

  const Settings settings;
  const std::unique_ptr<jit::Engine> engine;

private:
  mutable std::mutex mutex;
  llvm::StringMap<void *> hostSymbols;
};

} // namespace hone::runtime
