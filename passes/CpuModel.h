// What a program can find out about its CPU, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hone::passes {

/// A variable that the compiler's runtime library fills in at start-up and resolvers then read,
/// such as `__cpu_model`.
struct CpuVariable {
  std::string name;
  std::vector<uint8_t> bytes;
};

struct CpuModel {
  std::vector<CpuVariable> variables;
  /// The functions that fill them in, such as `__cpu_indicator_init`.
  std::vector<std::string> initializers;
};

} // namespace hone::passes
