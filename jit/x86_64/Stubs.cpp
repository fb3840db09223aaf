#include "jit/Stubs.h"

#include "llvm/ExecutionEngine/JITLink/x86_64.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

extern "C" {
void honeEnterWithXsave();
void honeEnterWithFxsave();

/// Called by those two.
void *honeFirstCall(hone::jit::FirstCallHandler *handler, uintptr_t resolver) {
  return handler->onFirstCall(resolver);
}
}

namespace hone::jit {
namespace {

constexpr size_t indirectJumpSize = 6;

class Assembler {
public:
  Assembler(MutableArrayRef<char> bytes, uintptr_t address) : bytes(bytes), address(address) {}

  void seek(size_t position) { offset = position; }
  void jumpThrough(uintptr_t pointer) { emit({0xff, 0x25}, pointer); }
  void pushFrom(uintptr_t pointer) { emit({0xff, 0x35}, pointer); }
  void call(uintptr_t target) { emit({0xe8}, target); }

  void word(uintptr_t value) {
    support::endian::write64le(&bytes[offset], value);
    offset += 8;
  }

private:
  void emit(std::initializer_list<uint8_t> opcode, uintptr_t target) {
    for (uint8_t byte : opcode)
      bytes[offset++] = char(byte);
    offset += 4;
    support::endian::write32le(&bytes[offset - 4], target - (address + offset));
  }

  MutableArrayRef<char> bytes;
  uintptr_t address;
  size_t offset = 0;
};

} // namespace

void writeStubs(MutableArrayRef<char> table, uintptr_t address, void **slots,
                FirstCallHandler &handler) {
  constexpr char breakpoint = '\xcc';
  std::ranges::fill(table, breakpoint);
  Assembler assembler(table, address);
  assembler.pushFrom(address + stubSize);
  assembler.jumpThrough(address + stubSize + 8);
  assembler.seek(stubSize);
  assembler.word(reinterpret_cast<uintptr_t>(&handler));
  assembler.word(reinterpret_cast<uintptr_t>(__builtin_cpu_supports("avx") ? honeEnterWithXsave
                                                                           : honeEnterWithFxsave));
  for (size_t index = sharedStubCount; index < table.size() / stubSize; ++index) {
    assembler.seek(index * stubSize);
    assembler.jumpThrough(reinterpret_cast<uintptr_t>(&slots[index]));
    assembler.call(address);
  }
}

void *resolverOf(void *stub) { return static_cast<char *>(stub) + indirectJumpSize; }

Error adjustRelocations(jitlink::LinkGraph &graph) {
  // JITLink turns a call through the GOT into an absolute one if the target's address fits in 32
  // bits, as in a non-PIE host, though x86 has no such call (llvm-project issue 190968).
  for (jitlink::Block *block : graph.blocks())
    for (jitlink::Edge &edge : block->edges())
      if (edge.getKind() == jitlink::x86_64::RequestGOTAndTransformToPCRel32GOTLoadRelaxable) {
        edge.setKind(jitlink::x86_64::RequestGOTAndTransformToDelta32);
        edge.setAddend(edge.getAddend() - 4);
      } else if (edge.getKind() == jitlink::x86_64::RequestTLSDescInGOTAndTransformToDelta32) {
        return createStringError(graph.getName() +
                                 " uses a thread-local variable, which a native " +
                                 "object can't: give its source, or link it as a shared library");
      }
  return Error::success();
}

} // namespace hone::jit
