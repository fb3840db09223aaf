// A stable argument that steers gets a variant. Other values still give their own results.
//
// DEFINE: %{run} = %hone run --threads=1 --no-cache --report=%t.json %s --
// DEFINE: %{check} = %show_report %t.json reduce | FileCheck %s --check-prefix
// RUN: %clang -O2 %s -o %t.native

// RUN: %{run} 1000000 0 7 | diff - <(%t.native 1000000 0 7)
// RUN: %{check} STEADY --implicit-check-not=variant
// STEADY: reduce: specialized
// STEADY-NEXT: entry, compiled, 0 misses
// STEADY-NEXT: variant divisor = 7: {{[1-9][0-9]+}} hits
// STEADY-DAG: remark: `value` took over 8 values
// STEADY-DAG: remark: `offset` was steady, but knowing it would simplify nothing

// Each of the last five calls has a divisor that was never seen.
// RUN: %{run} 1000000 5 7 | diff - <(%t.native 1000000 5 7)
// RUN: %{check} CHANGED --implicit-check-not=variant
// CHANGED: entry, compiled, 5 misses
// CHANGED-NEXT: variant divisor = 7: {{[1-9][0-9]+}} hits

// RUN: %{run} 1000000 0 7 10 13 | diff - <(%t.native 1000000 0 7 10 13)
// RUN: %{check} SEVERAL
// SEVERAL: entry, compiled, 0 misses
// SEVERAL-DAG: variant divisor = 7: {{[1-9][0-9]+}} hits
// SEVERAL-DAG: variant divisor = 10: {{[1-9][0-9]+}} hits
// SEVERAL-DAG: variant divisor = 13: {{[1-9][0-9]+}} hits

// RUN: %{run} 1000000 0 `seq 3 40` | diff - <(%t.native 1000000 0 `seq 3 40`)
// RUN: %{check} VARYING --implicit-check-not=variant
// VARYING: reduce: optimized
// VARYING: remark: `divisor` took over 8 values

#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) unsigned reduce(unsigned value, unsigned divisor, unsigned offset) {
  return value % divisor + value / divisor % divisor + offset;
}

// Takes the number of usual calls, the number of odd ones, and the usual divisors.
int main(int argc, char **argv) {
  const unsigned usual = (int)strtol(argv[1], NULL, 10), odd = (int)strtol(argv[2], NULL, 10),
                 count = argc - 3;
  unsigned divisors[64], total = 0;
  for (unsigned i = 0; i < count; i++)
    divisors[i] = (int)strtol(argv[3 + i], NULL, 10);
  for (unsigned i = 0; i < usual; i++)
    total += reduce(i, divisors[i % count], argc);
  for (unsigned i = 0; i < odd; i++)
    total += reduce(total, 100 + i, argc);
  printf("%u\n", total);
}
