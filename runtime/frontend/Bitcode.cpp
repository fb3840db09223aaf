#include "runtime/frontend/Bitcode.h"

#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hone::runtime {
namespace {

Diagnostic convert(const SMDiagnostic &original) {
  Diagnostic result;
  if (original.getKind() != SourceMgr::DK_Error)
    result.severity = HONE_SEVERITY_WARNING;
  result.file = original.getFilename();
  result.line = std::max(original.getLineNo(), 0);
  result.column = original.getColumnNo() + 1;
  result.message = original.getMessage();
  raw_string_ostream text(result.text);
  original.print(nullptr, text, /*ShowColors=*/false);
  return result;
}

/// The parser fills in missing alignments, so it needs the real layout already.
std::optional<std::string> defaultToHostLayout(StringRef triple, StringRef layout) {
  if (!layout.empty())
    return std::nullopt;
  const Triple host(sys::getProcessTriple());
  if (!triple.empty() && Triple(triple).getArch() != host.getArch())
    return std::nullopt;
  return host.computeDataLayout();
}

/// The verifier gives no positions, but it does print the instructions that it objects to.
std::optional<FileLocRange> locate(const Function &function, StringRef complaint,
                                   const AsmParserContext &positions) {
  ModuleSlotTracker slots(function.getParent());
  for (const Instruction &instruction : instructions(function)) {
    std::string line;
    raw_string_ostream stream(line);
    instruction.print(stream, slots);
    if (complaint.contains(line + "\n"))
      return positions.getInstructionLocation(&instruction);
  }
  return positions.getFunctionLocation(&function);
}

SMDiagnostic explainInvalid(const Module &module, StringRef moduleComplaint, SourceMgr &sources,
                            const AsmParserContext &positions) {
  for (const Function &function : module) {
    std::string complaint;
    raw_string_ostream stream(complaint);
    if (function.isDeclaration() || !verifyFunction(function, &stream))
      continue;
    if (std::optional<FileLocRange> range = locate(function, complaint, positions))
      return sources.GetMessage(
          sources.FindLocForLineAndColumn(sources.getMainFileID(), range->Start.Line + 1,
                                          range->Start.Col + 1),
          SourceMgr::DK_Error,
          "invalid IR in '" + function.getName() + "': " + StringRef(complaint).split('\n').first);
  }
  return {module.getModuleIdentifier(), SourceMgr::DK_Error,
          "invalid IR: " + moduleComplaint.trim().str()};
}

} // namespace

std::unique_ptr<MemoryBuffer> writeBitcode(const Module &module) {
  SmallVector<char, 0> bytes;
  {
    // WriteBitcodeToFile would add a symbol table, which only linkers read.
    BitcodeWriter writer(bytes);
    writer.writeModule(module);
    writer.writeStrtab();
  }
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(bytes), module.getModuleIdentifier(),
                                                   /*RequiresNullTerminator=*/false);
}

Unit assembleIR(MemoryBufferRef text) {
  Unit unit;
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  sources.setDiagHandler(
      [](const SMDiagnostic &warning, void *unit) {
        static_cast<Unit *>(unit)->diagnostics.push_back(convert(warning));
      },
      &unit);

  LLVMContext context;
  Module module(text.getBufferIdentifier(), context);
  AsmParserContext positions;
  SMDiagnostic error;
  // Upgrading debug information would print and abort if the IR were invalid.
  if (LLParser(text.getBuffer(), sources, error, &module, nullptr, context, nullptr, &positions)
          .Run(/*UpgradeDebugInfo=*/false, defaultToHostLayout)) {
    unit.diagnostics.push_back(convert(error));
    return unit;
  }

  std::string complaint;
  raw_string_ostream stream(complaint);
  bool brokenDebugInfo = false;
  if (verifyModule(module, &stream, &brokenDebugInfo)) {
    unit.diagnostics.push_back(convert(explainInvalid(module, complaint, sources, positions)));
    return unit;
  }
  if ((brokenDebugInfo || getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION) &&
      StripDebugInfo(module))
    unit.diagnostics.push_back(convert(
        {text.getBufferIdentifier(), SourceMgr::DK_Warning, "ignoring invalid debug information"}));
  unit.bitcode = writeBitcode(module);
  return unit;
}

} // namespace hone::runtime
