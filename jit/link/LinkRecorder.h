// Watches each link for what the system's linker and loader would take care of.
#pragma once

#include "jit/link/NamedSections.h"

#include "llvm/ExecutionEngine/Orc/LinkGraphLinkingLayer.h"

namespace hone::jit {

/// Used under the linker's lock.
class LinkRecorder : public llvm::orc::LinkGraphLinkingLayer::Plugin {
public:
  /// A table of constructors or destructors.
  struct FunctionArray {
    int priority;
    std::string object;
    llvm::orc::ExecutorAddrRange range;
  };
  /// A pointer that must be set once the library that defines `name` is open.
  struct LatePointer {
    char *address;
    std::string name;
    int64_t addend;
  };

  /// Gives the address of a symbol that needs no lookup, or null. It saves ORC's bookkeeping.
  std::function<void *(llvm::StringRef)> findKnown;
  /// Says whether a symbol's library has yet to be opened.
  std::function<bool(llvm::StringRef)> isLate;

  std::vector<FunctionArray> constructors, destructors;
  std::vector<LatePointer> latePointers;
  NamedSections sections;

  void modifyPassConfig(llvm::orc::MaterializationResponsibility &, llvm::jitlink::LinkGraph &,
                        llvm::jitlink::PassConfiguration &passes) override;
  llvm::Error notifyFailed(llvm::orc::MaterializationResponsibility &) override {
    return llvm::Error::success();
  }
  llvm::Error notifyRemovingResources(llvm::orc::JITDylib &, llvm::orc::ResourceKey) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(llvm::orc::JITDylib &, llvm::orc::ResourceKey,
                                   llvm::orc::ResourceKey) override {}

private:
  void bindKnownSymbols(llvm::jitlink::LinkGraph &graph) const;
  void record(llvm::jitlink::LinkGraph &graph);
};

} // namespace hone::jit
