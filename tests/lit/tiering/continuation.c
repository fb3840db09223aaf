// main is entered once, so its hot loop moves to specialized code in mid-loop, and hands back the
// values that the rest of main needs.
//
// RUN: %clang -O2 %s -o %t.native
// RUN: %hone run --threads=1 --report=%t.json %s -- 7 | diff - <(%t.native 7)
// RUN: %show_report %t.json main | FileCheck %s --implicit-check-not=entry

// CHECK: main: specialized
// CHECK-NEXT: loop 2, compiled, 0 misses
// CHECK-NEXT: variant {{[a-z]+}} = 7: 1 hits

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  (void)argc;
  const unsigned divisor = (int)strtol(argv[1], NULL, 10);
  unsigned counts[8], i;
  for (i = 0; i < 8; i++)
    counts[i] = i;
  double sum = 0;
  for (i = 0; sum < 1e7; i++) {
    sum += i % divisor;
    counts[i / divisor % 8]++;
  }
  printf("%u %.0f %u %u\n", i, sum, counts[0], counts[7]);
}
