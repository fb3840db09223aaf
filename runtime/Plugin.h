// A binary from `hone cc`, as the agent and a host's modules see it.
#pragma once

#include "agent/Agent.h"
#include "jit/link/SharedLibrary.h"
#include "jit/native/NativeLibrary.h"
#include "runtime/Runtime.h"

namespace hone::runtime {

/// The agent has a share in it until the binary is unloaded. All members are thread-safe.
class Plugin final : public native::Optimizer {
public:
  enum class Owner { Agent, Module };

  static std::shared_ptr<Plugin> create(std::shared_ptr<Runtime> runtime,
                                        const native::Binary &binary, Owner owner);

  std::chrono::microseconds step() override;
  void close() override;
  void destroy() override { const auto last = std::move(agentsShare); }

  const std::shared_ptr<Runtime> runtime;
  const std::unique_ptr<jit::NativeLibrary> native;

private:
  Plugin(std::shared_ptr<Runtime> runtime, const native::Binary &binary, Owner owner);

  /// The process that is to write its report, or 0 if a module does.
  const int reporter;
  std::shared_ptr<Plugin> agentsShare;
};

/// Has a host's runtime optimize a plugin that one of its modules is linked against.
class AdoptedPlugin {
public:
  /// Null unless `path` names an open library whose IR can be used.
  static std::unique_ptr<AdoptedPlugin> adopt(const std::shared_ptr<Runtime> &runtime,
                                              const std::string &path);
  ~AdoptedPlugin();

  jit::Library &library() const { return *plugin->native->library(); }
  /// The address of anything that it exports, in its IR or not, or null.
  void *findExport(llvm::StringRef name) const;

  const std::string path;

private:
  AdoptedPlugin(std::string path, jit::SharedLibrary handle, const native::Binary &binary)
      : path(std::move(path)), handle(std::move(handle)), binary(binary) {}

  jit::SharedLibrary handle;
  native::Binary binary;
  std::shared_ptr<Plugin> plugin;
};

} // namespace hone::runtime
