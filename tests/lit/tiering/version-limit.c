// A program that keeps changing its setting gets new variants for a while, then generic code.
//
// RUN: %clang -O2 %s -o %t.native
// RUN: %hone run --tiering=stress --report=%t.json %s | diff - <(%t.native)
// RUN: %show_report %t.json reduce \
// RUN:   | FileCheck %s --implicit-check-not=compiled --implicit-check-not=variant

// CHECK: reduce: specialized
// CHECK: entry, compiled
// CHECK-NEXT: variant divisor = 3:
// CHECK: entry, compiled
// CHECK-NEXT: variant divisor = 4:
// CHECK: entry, compiled
// CHECK-NEXT: variant divisor = 5:
// CHECK: entry, compiled
// CHECK-NEXT: variant divisor = 6:
// CHECK: entry, compiled, 0 misses

#include <stdio.h>

__attribute__((noinline)) unsigned reduce(unsigned value, unsigned divisor) {
  return value % divisor;
}

int main(void) {
  unsigned total = 0;
  for (unsigned divisor = 3; divisor < 100; divisor++)
    for (unsigned i = 0; i < 2000; i++)
      total += reduce(i, divisor);
  printf("%u\n", total);
}
