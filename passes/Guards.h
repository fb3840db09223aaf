// What the two halves of the specializer share: settings, the log, and the code of a guard.
#pragma once

#include "passes/DuplicateBlocks.h"
#include "passes/FoldEstimate.h"
#include "passes/Profile.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace hone::passes {

struct SpecializationLog {
  /// Each assumption's name and value. Variant `n` counts its hits in word `FirstHits + n`.
  using Variant = std::vector<std::pair<std::string, std::string>>;
  std::vector<Variant> variants;
  std::vector<std::string> remarks;
  /// Whether some calls are sent on to `NextVersion`.
  bool guardsEntry = false;
  /// Whether it guards anything, a callee included.
  bool usesValues = false;
  /// Whether the code holds an observed value that must stay off the disk.
  bool usesWideValue = false;
};

struct SpecializeOptions {
  /// The version's array of `VersionWord`s. Without it, a function keeps its own generic code.
  llvm::GlobalVariable *state = nullptr;
  SpecializationLog *log = nullptr;
  /// Skips the cost model.
  bool everything = false;
  bool countGuards = false;
  /// Calls `missHook` when a guard inside the code fails.
  bool watchMisses = false;
  /// Reads an integer from the running program, if that address is readable. It is only a hint.
  std::optional<uint64_t> (*peek)(uint64_t address, unsigned size) = nullptr;
};

/// The most guards that one version has.
inline constexpr unsigned maximumGuards = 28;

/// The share of a function's cost that a guard must save.
inline constexpr double minimumGain = 0.08;

/// In `blocks`, replaces the assumed values, and all that was computed from them alone.
void substitute(const BlockSet &blocks, llvm::ArrayRef<Assumption> assumptions);

/// Compares bits, so that -0.0 isn't 0.0 and a NaN is itself.
llvm::Value *createSameBits(llvm::IRBuilderBase &builder, llvm::Value *left, llvm::Value *right);
llvm::Value *createCondition(llvm::IRBuilderBase &builder, llvm::ArrayRef<Assumption> assumptions);

/// Whether an integer is too small to be worth keeping secret.
bool isNarrow(int64_t value);

class GuardBuilder {
public:
  GuardBuilder(const SpecializeOptions &options, llvm::FunctionAnalysisManager &analyses)
      : options(options), analyses(analyses) {}

  FoldEstimate estimate(llvm::Function &function, llvm::ArrayRef<Assumption> assumptions) const;
  /// Call it whenever a function changes.
  void invalidate(llvm::Function &function);
  double frequency(const llvm::BasicBlock &block) const;

  /// Has the log call `value` this, though the code that gave it the name may be gone.
  void setName(const llvm::Value &value, std::string name) { names[&value] = std::move(name); }
  /// Logs a variant, and counts its hits at the builder's position.
  void recordVariant(llvm::IRBuilderBase &builder, llvm::ArrayRef<Assumption> assumptions);
  void countMiss(llvm::IRBuilderBase &builder) const;
  /// Tells the JIT that generic code of about `cost` cycles follows. It splits the block.
  void reportMiss(llvm::Instruction &position, double cost) const;
  /// Unrolling a generic copy would take longer than the specialized one takes to compile.
  void keepSmall(const BlockSet &generic);
  /// The weights of a guard's branch.
  static llvm::MDNode *likely(llvm::LLVMContext &context);
  void remark(const llvm::Twine &text) const;
  void declineForSmallGain(llvm::ArrayRef<Assumption> assumptions) const;

  llvm::Value *stateWord(llvm::IRBuilderBase &builder, unsigned word) const;
  bool hasRoom(size_t guards) const;

  const SpecializeOptions &options;

private:
  void count(llvm::IRBuilderBase &builder, unsigned word) const;
  std::string nameFor(const llvm::Value &value) const;

  llvm::FunctionAnalysisManager &analyses;
  mutable std::optional<FoldEstimator> estimator;
  llvm::DenseMap<const llvm::Value *, std::string> names;
};

/// `void (ptr word)`: adds one. It is a call so that it hides no other memory from the optimizer.
inline constexpr llvm::StringLiteral countHook = "hone.count";

} // namespace hone::passes
