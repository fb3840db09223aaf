// The debug information of linked code.
#pragma once

#include "llvm/DebugInfo/DIContext.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::jitlink {
class LinkGraph;
} // namespace llvm::jitlink

namespace hone::jit {

bool hasDebugInfo(llvm::jitlink::LinkGraph &graph);

/// A copy of an object file that says where its sections went, which is what gdb and lldb read.
///
/// ORC's ELFDebugObjectPlugin makes these too. But it keeps them in the code's own address range,
/// which a large program would fill, and leaves them on the debugger's list after an unload.
class DebugObject {
public:
  explicit DebugObject(llvm::MemoryBufferRef file);
  ~DebugObject();

  /// Fills in the addresses of its sections, and of the variables that it takes from other objects.
  llvm::Error place(llvm::jitlink::LinkGraph &graph);

  /// Until it is destroyed. Call it before the code can run, so that breakpoints are set in time.
  void showToDebugger();

  /// The source line at an address, then those of the calls that it was inlined at.
  llvm::DIInliningInfo findFrames(uint64_t address) const;
  /// Each address in the range at which a line starts.
  llvm::DILineInfoTable findLines(uint64_t address, uint64_t size) const;

private:
  std::unique_ptr<llvm::WritableMemoryBuffer> bytes;
  bool isShown = false;
};

} // namespace hone::jit
