// The machine code that gives a function one address for life. Each instruction set implements it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace llvm::jitlink {
class LinkGraph;
} // namespace llvm::jitlink

namespace hone::jit {

/// Told of each call to a stub that has no code yet.
class FirstCallHandler {
public:
  /// Runs on the caller's thread and stack, and returns the code to go on to. Every register is
  /// restored afterwards. `resolver` lies inside the stub.
  virtual void *onFirstCall(uintptr_t resolver) = 0;

protected:
  ~FirstCallHandler() = default;
};

inline constexpr size_t stubSize = 16;
/// The stubs' worth of space that the code which they share takes, at the start of their table.
inline constexpr size_t sharedStubCount = 2;

/// Fills `table`, which will run at `address`. Stub `n` jumps to the address in `slots[n]`.
void writeStubs(llvm::MutableArrayRef<char> table, uintptr_t address, void **slots,
                FirstCallHandler &handler);

/// The code inside a stub that calls the handler. A slot starts out pointing to it.
void *resolverOf(void *stub);

/// Works around the linker's faults on this instruction set, before it prunes `graph`, and
/// refuses what it would get wrong.
llvm::Error adjustRelocations(llvm::jitlink::LinkGraph &graph);

} // namespace hone::jit
