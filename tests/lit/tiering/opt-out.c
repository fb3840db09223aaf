// A function that opts out is optimized without its values, and its callers can't take it over.
// Its twin shows what would have happened to it.
//
// RUN: %hone run --tiering=stress --report=%t.json %s -- 7
// RUN: %show_report %t.json secret | FileCheck %s --check-prefix=SECRET --implicit-check-not=variant
// RUN: %show_report %t.json plain main | FileCheck %s --implicit-check-not='inlined secret'

// SECRET: secret: optimized
// CHECK: plain: specialized
// CHECK: variant divisor = 7
// CHECK: main:
// CHECK: inlined plain

#include <stdlib.h>

__attribute__((annotate("hone_no_specialize"))) unsigned secret(unsigned value, unsigned divisor) {
  return value % divisor + value / divisor % divisor;
}

unsigned plain(unsigned value, unsigned divisor) {
  return value % divisor + value / divisor % divisor;
}

int main(int argc, char **argv) {
  (void)argc;
  const unsigned divisor = (int)strtol(argv[1], NULL, 10);
  unsigned difference = 0;
  // This makes both hot before the loop below is.
  unsigned (*volatile functions[])(unsigned, unsigned) = {secret, plain};
  for (unsigned i = 0; i < 1000; i++)
    functions[i % 2](i, divisor);
  for (unsigned i = 0; i < 10000; i++)
    difference |= secret(i, divisor) - plain(i, divisor);
  return difference != 0;
}
