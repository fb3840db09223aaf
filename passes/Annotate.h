// Writes a profile into the IR, where the specializer and LLVM's own passes read it.
//
// Branches get weights. A function's `!hone.samples` lists argument tuples that it was called with,
// with poison for a value that can't be specialized on. A call to `hone.likely.*`, a note, says
// that its first argument usually equals one of the others.
#pragma once

#include "passes/ProbePlan.h"

#include "llvm/IR/Instructions.h"

namespace hone::passes {

/// The constant that observed bits stand for, or null if there is none, as for a heap address.
using DescribeBits = llvm::function_ref<llvm::Constant *(llvm::Type &, uint64_t)>;

inline constexpr llvm::StringLiteral samplesTag = "hone.samples";
/// Marks the indirect call that is left behind a guard on its likely callees.
inline constexpr llvm::StringLiteral fallbackTag = "hone-fallback";
/// The most values that one argument or field is specialized on at once.
inline constexpr unsigned maximumVariants = 4;

/// The distinct constants that nearly all of `seen` are, commonest first. Empty if it varies.
/// Null stands for an unsuitable value.
llvm::SmallVector<llvm::Constant *, maximumVariants>
likelyValues(llvm::ArrayRef<llvm::Constant *> seen);

/// "`width` took over 8 values", for a value that has no likely ones. Empty if it never was one
/// that code could be specialized on.
std::string explainVariety(const llvm::Value &value, llvm::ArrayRef<llvm::Constant *> seen);

/// Tells a report why code wasn't specialized, by a remark in the function's context.
void remarkOn(const llvm::Function &function, llvm::StringRef text);

/// Adds branch weights and notes for the probes, and for the arguments if `noteArguments`.
void annotate(const ProbePlan &plan, const FunctionProfile &profile, DescribeBits describe,
              bool noteArguments);

/// Attaches samples in which word `n` is the value of `arguments[n]`, if that isn't null.
void attachSamples(llvm::Function &function, llvm::ArrayRef<llvm::Argument *> arguments,
                   llvm::ArrayRef<Sample> samples, DescribeBits describe);

/// A view of a call to `hone.likely.*`.
struct Note {
  llvm::CallInst *call;

  llvm::Value *value() const { return call->getArgOperand(0); }
  llvm::SmallVector<llvm::Constant *, maximumVariants> constants() const;
  /// What the value was called when the note was made.
  std::string name() const;
};

void addNote(llvm::Value &value, llvm::BasicBlock::iterator position,
             llvm::ArrayRef<llvm::Constant *> likely);
llvm::SmallVector<Note> findNotes(llvm::Function &function);

/// Puts direct calls to the likely callees, behind guards, ahead of each noted indirect call.
void promoteLikelyCalls(llvm::Function &function);

} // namespace hone::passes
