// IR runs the same whether it was built unoptimized, already optimized or with debug information.
// RUN: %clangxx -O0 -S -emit-llvm %s -o %t.O0.ll
// RUN: %compare_with_native %t.O0.ll -lstdc++ | FileCheck %s
// RUN: %clangxx -O3 -c -emit-llvm %s -o %t.O3.bc
// RUN: %compare_with_native %t.O3.bc -lstdc++ | FileCheck %s
// RUN: %clangxx -O2 -g -c -emit-llvm %s -o %t.debug.bc
// RUN: %compare_with_native %t.debug.bc -lstdc++ | FileCheck %s
// RUN: %compare_with_native -g %s | FileCheck %s
// CHECK: stopped at 20000 with {{[0-9]+}}

#include <cstdio>

struct Window {
  unsigned width, divisor;
  unsigned values[256];

  [[gnu::noinline]] unsigned average(unsigned at) const {
    unsigned total = 0;
    for (unsigned i = 0; i < width; i++)
      total += values[at + i] / divisor;
    return total;
  }
};

int main() {
  volatile unsigned width = 100;
  Window window{width, 7, {}};
  unsigned total = 0;
  try {
    for (unsigned round = 0;; round++) {
      window.values[round % 256] += round;
      if (round == 19000)
        window.width = 33;
      if (round == 20000)
        throw round;
      total += window.average(round % 128);
    }
  } catch (unsigned round) {
    std::printf("stopped at %u with %u\n", round, total);
  }
}
