// What a host asks a function to be specialized on.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace hone::jit {

struct SpecializationRequest {
  struct Value {
    uint64_t bits;
    size_t size;
  };
  /// By parameter, counting from 0 as the caller's signature does.
  std::map<unsigned, Value> arguments;
  /// Memory that won't change while the specialization lives. The ranges may overlap.
  std::vector<llvm::ArrayRef<uint8_t>> frozen;
};

} // namespace hone::jit
