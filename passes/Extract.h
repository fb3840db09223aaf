// Copies single functions and constants out of a module, at a cost that doesn't depend on its size.
#pragma once

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace hone::passes {

/// An empty module with the target and the flags of `model`.
std::unique_ptr<llvm::Module> createModuleLike(const llvm::Module &model, llvm::StringRef name);

/// Finds or adds an external declaration called `name`, with the type and attributes of `model`.
llvm::GlobalValue &declareLike(const llvm::GlobalValue &model, llvm::StringRef name,
                               llvm::Module &destination);

/// The address `bytes` into a global.
llvm::Constant *offsetInto(llvm::Constant &global, int64_t bytes);

/// Copies code into one module. The two modules share a context.
class Extractor : private llvm::ValueMaterializer {
public:
  /// Returns what stands for a global of the source in the destination.
  using Declare = std::function<llvm::Constant *(llvm::GlobalValue &)>;

  Extractor(llvm::Module &destination, Declare declare);
  virtual ~Extractor() = default;

  /// Gives the destination's function `name` the body of `source`, in place of any declaration.
  llvm::Function &copy(const llvm::Function &source, llvm::StringRef name);

  /// The same but quicker, for a function in a lazily read module. It moves the body, and leaves
  /// `source` to be read again.
  llvm::Function &take(llvm::Function &source, llvm::StringRef name);

  llvm::Constant *copy(const llvm::Constant &source);

private:
  llvm::Function &createLike(const llvm::Function &source, llvm::StringRef name);
  void remap(llvm::Function &function, llvm::ValueToValueMapTy &map, bool constantsOnly);
  llvm::Value *materialize(llvm::Value *value) override;

  llvm::Module &destination;
  Declare declare;
};

/// Copies `source` under its own name. The globals that it uses keep their names too.
llvm::Function &copyFunction(const llvm::Function &source, llvm::Module &destination);

} // namespace hone::passes
