// A multiversioned call goes to the version that the CPU's resolver would pick, and is inlined.
//
// REQUIRES: x86_64
// DEFINE: %{check} = %hone run --tiering=stress --report=%t.json %s > %t.out \
// DEFINE:   && %show_report %t.json main >> %t.out && FileCheck %s --input-file=%t.out
// RUN: export HONE_CPU=x86-64-v2 && %{check} -DVERSION=sse4.2 -DTOTAL=2000
// RUN: export HONE_CPU=nehalem && %{check} -DVERSION=arch_nehalem -DTOTAL=3000
// RUN: export HONE_CPU=haswell && %{check} -DVERSION=avx2 -DTOTAL=4000

// CHECK: total [[TOTAL]]
// CHECK-NEXT: bound level to level.[[VERSION]]
// CHECK-NEXT: main: {{optimized|specialized}}
// CHECK: inlined level.[[VERSION]]

#include <stdio.h>

__attribute__((target("default"))) int level(void) { return 1; }
__attribute__((target("sse4.2"))) int level(void) { return 2; }
__attribute__((target("arch=nehalem"))) int level(void) { return 3; }
__attribute__((target("avx2"))) int level(void) { return 4; }
__attribute__((target("avx512f"))) int level(void) { return 5; }

int main(void) {
  int total = 0;
  for (int i = 0; i < 1000; i++)
    total += level();
  printf("total %d\n", total);
}
