// The gate at a function's entry, as machine code that the optimizer never sees:
//
//   open:     jns  counted
//             jmp  *slot(%rip)
//   counted:  incl count(%rip)
//             jmp  body
//   function: cmpb $0, gate(%rip)
//             jne  open
//   body:
//
// It changes no register but the flags, so it suits every signature.
#include "passes/native/Gates.h"
#include "passes/native/Notes.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace hone::passes {
namespace {

class Assembler {
public:
  /// The code starts `position` bytes from the function's address.
  Assembler(Function &function, int32_t position) : function(function), position(position) {}

  void emit(ArrayRef<uint8_t> bytes) {
    parts.push_back(ConstantDataArray::get(function.getContext(), bytes));
    position += bytes.size();
  }

  void emit(ArrayRef<uint8_t> opcode, Constant &operand, ArrayRef<uint8_t> immediate = {}) {
    emit(opcode);
    position += sizeof(int32_t);
    parts.push_back(distanceTo(operand, function, position + immediate.size()));
    emit(immediate);
  }

  void jump(uint8_t opcode, int32_t target) { emit({opcode, uint8_t(target - position - 2)}); }

  Constant *finish() { return ConstantStruct::getAnon(std::exchange(parts, {}), /*Packed=*/true); }

private:
  Function &function;
  int32_t position;
  SmallVector<Constant *> parts;
};

} // namespace

EntryOffsets addEntryGate(Function &function, Constant &gate, Constant &count, Constant &slot) {
  constexpr int32_t open = -16, counted = -8, testSize = 9;
  constexpr uint8_t branchTarget[] = {0xf3, 0x0f, 0x1e, 0xfa}, breakpoint = 0xcc;
  const bool marksTargets = function.getParent()->getModuleFlag("cf-protection-branch");
  const int32_t body = testSize + (marksTargets ? sizeof branchTarget : 0);

  // LLVM aligns what comes before the function, so that has to be a multiple of the alignment.
  const auto start = -int32_t(std::max<uint64_t>(-open, function.getAlign().valueOrOne().value()));
  Assembler assembler(function, start);
  assembler.emit(SmallVector<uint8_t>(open - start, breakpoint));
  assembler.jump(0x79, counted);
  assembler.emit({0xff, 0x25}, slot);
  assembler.emit({0xff, 0x05}, count);
  assembler.jump(0xeb, body);
  function.setPrefixData(assembler.finish());

  if (marksTargets)
    assembler.emit(branchTarget);
  assembler.emit({0x80, 0x3d}, gate, {0});
  assembler.jump(0x75, open);
  function.setPrologueData(assembler.finish());
  return {body, counted};
}

} // namespace hone::passes
