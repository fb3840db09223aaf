#include "jit/inspect/Disassembler.h"

#include "jit/compile/CodeGenerator.h"
#include "jit/inspect/CodeMap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;

namespace hone::jit {
namespace {

class Listing {
public:
  Listing(const LinkedObject &object, const TargetMachine &machine)
      : object(object), subtarget(*machine.getMCSubtargetInfo()),
        context(machine.getTargetTriple(), machine.getMCAsmInfo(), machine.getMCRegisterInfo(),
                &subtarget),
        decoder(machine.getTarget().createMCDisassembler(subtarget, context)),
        analysis(machine.getTarget().createMCInstrAnalysis(machine.getMCInstrInfo())),
        printer(machine.getTarget().createMCInstPrinter(
            machine.getTargetTriple(), machine.getMCAsmInfo()->getAssemblerDialect(),
            *machine.getMCAsmInfo(), *machine.getMCInstrInfo(), *machine.getMCRegisterInfo())) {
    printer->setPrintBranchImmAsAddress(true);
  }

  void add(const LinkedObject::Symbol &function) {
    out << object.label(function) << ":\n";
    DILineInfoTable table;
    if (object.debugObject)
      table = object.debugObject->findLines(function.address, function.size);
    ArrayRef lines = table;
    std::string shownLine;
    for (uint64_t address = function.address, end = address + function.size; address < end;) {
      std::string line = shownLine;
      for (; !lines.empty() && lines.front().first <= address; lines = lines.drop_front())
        if (const DILineInfo &place = lines.front().second; place.Line)
          line = formatv("{0}:{1}", sys::path::filename(place.FileName), place.Line);
      if (line != std::exchange(shownLine, line))
        out << "; " << line << '\n';
      address +=
          addInstruction({reinterpret_cast<const uint8_t *>(address), end - address}, function);
    }
  }

  std::string text;

private:
  /// Returns its size.
  uint64_t addInstruction(ArrayRef<uint8_t> bytes, const LinkedObject::Symbol &function) {
    const auto address = reinterpret_cast<uint64_t>(bytes.data());
    MCInst instruction;
    uint64_t size = 0;
    std::string words;
    if (decoder->getInstruction(instruction, size, bytes, address, nulls())) {
      raw_string_ostream stream(words);
      // On x86, a branch counts from its end.
      printer->printInst(&instruction, address + (subtarget.getTargetTriple().isX86() ? size : 0),
                         "", subtarget, stream);
      if (const std::optional<uint64_t> target = findTarget(instruction, address, size))
        stream << nameTarget(*target, function);
    } else {
      size = 1;
      words = "(unknown)";
    }
    const auto [mnemonic, operands] = StringRef(words).trim().split('\t');
    std::string line =
        formatv("{0,14:x-}:  {1,-22} {2,-7} {3}", address,
                toHex(bytes.take_front(size), /*LowerCase=*/true), mnemonic, operands);
    std::ranges::replace_if(line, isSpace, ' ');
    out << StringRef(line).rtrim() << '\n';
    return size;
  }

  std::optional<uint64_t> findTarget(const MCInst &instruction, uint64_t address,
                                     uint64_t size) const {
    if (uint64_t target = 0; analysis->evaluateBranch(instruction, address, size, target))
      return target;
    return analysis->evaluateMemoryOperandAddress(instruction, &subtarget, address, size);
  }

  std::string nameTarget(uint64_t target, const LinkedObject::Symbol &function) const {
    const LinkedObject::Symbol *symbol = object.find(target);
    // The size of another object's variable is unknown, and code may point into it.
    constexpr uint64_t farthestField = 1 << 16;
    if (!symbol)
      for (const LinkedObject::Symbol &other : object.symbols)
        if (!other.size && target - other.address < farthestField &&
            (!symbol || other.address > symbol->address))
          symbol = &other;
    if (!symbol)
      return {};
    const uint64_t offset = target - symbol->address;
    return formatv("  <{0}{1}>", symbol == &function && offset ? "" : object.label(*symbol),
                   offset ? "+0x" + utohexstr(offset, /*LowerCase=*/true) : "");
  }

  const LinkedObject &object;
  const MCSubtargetInfo &subtarget;
  MCContext context;
  const std::unique_ptr<MCDisassembler> decoder;
  const std::unique_ptr<MCInstrAnalysis> analysis;
  const std::unique_ptr<MCInstPrinter> printer;
  raw_string_ostream out{text};
};

} // namespace

Expected<std::string> disassemble(const void *entry) {
  const auto address = reinterpret_cast<uint64_t>(entry);
  const std::shared_ptr<const LinkedObject> object = findLinkedObject(address);
  if (!object)
    return createStringError("its code is not hone's");
  static std::once_flag once;
  std::call_once(once, InitializeNativeTargetDisassembler);

  // A function that is linked with the data shares its object with others.
  const LinkedObject::Symbol *first = object->find(address);
  const bool hasParts = (*first->name).starts_with("hone.") || (*first->name).contains(".hone.");
  SmallVector<const LinkedObject::Symbol *> functions;
  for (const LinkedObject::Symbol &symbol : object->symbols)
    if (&symbol == first || (hasParts && symbol.isFunction))
      functions.push_back(&symbol);
  sort(functions, [&](auto *left, auto *right) {
    return std::pair(left != first, left->address) < std::pair(right != first, right->address);
  });

  const CodeGenerator generator(CodeGenOptLevel::None);
  Listing listing(*object, generator.machine());
  for (const LinkedObject::Symbol *function : functions)
    listing.add(*function);
  return std::move(listing.text);
}

} // namespace hone::jit
