// Function types, as far as IR still tells them apart once the ABI has been applied.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace hone::jit {

/// A view of text such as `i32(ptr,double,other,...)`. In a caller's signature, `other` is a type
/// that the ABI may pass in any way, such as a structure.
struct Signature {
  static llvm::Expected<Signature> parse(llvm::StringRef text);
  /// The text for a function, an alias or an ifunc.
  static std::string describe(const llvm::GlobalValue &function);

  bool isVariadic() const;

  /// Whether a caller with this signature may call a function that `describe` gave `callee` for.
  bool fits(llvm::StringRef callee) const;

  /// Which of such a function's IR arguments a parameter is, given the size of a value for it.
  llvm::Expected<unsigned> locate(unsigned parameter, size_t size, llvm::StringRef callee) const;

  llvm::StringRef text, result;
  llvm::SmallVector<llvm::StringRef> parameters;
};

} // namespace hone::jit
