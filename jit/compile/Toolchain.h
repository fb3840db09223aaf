// The parts of LLVM that one compile thread keeps between compiles.
#pragma once

#include "jit/compile/CodeGenerator.h"
#include "passes/Pipeline.h"

#include "llvm/Support/BuryPointer.h"

namespace hone::jit {

/// Each part is made when it is first needed: a run from the cache needs none.
class Toolchain {
public:
  CodeGenerator &fastGenerator() { return make(fast, llvm::CodeGenOptLevel::None); }
  CodeGenerator &optimizingGenerator() { return make(optimizing, llvm::CodeGenOptLevel::Default); }
  passes::Pipeline &preparation() { return make(preparing); }
  passes::Pipeline &optimization() {
    return make(pipeline, &optimizingGenerator().machine(),
                [this] { return !shouldContinue || shouldContinue(); });
  }

  /// Leaks the parts, which a fatal error or a fork has left in no state to be destroyed.
  void abandon() {
    llvm::BuryPointer(std::move(fast));
    llvm::BuryPointer(std::move(optimizing));
    llvm::BuryPointer(std::move(preparing));
    llvm::BuryPointer(std::move(pipeline));
  }

  /// Asked between passes.
  std::function<bool()> shouldContinue;

private:
  template <typename Part, typename... Arguments>
  static Part &make(std::unique_ptr<Part> &part, Arguments... arguments) {
    if (!part)
      part = std::make_unique<Part>(arguments...);
    return *part;
  }

  std::unique_ptr<CodeGenerator> fast, optimizing;
  std::unique_ptr<passes::Pipeline> preparing, pipeline;
};

} // namespace hone::jit
