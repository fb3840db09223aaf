// hone relies on LLVM to keep constrained operations in order around whatever may change the mode.
// Each function tempts a pass to merge, sink, hoist or fold a division across such a change.
// REQUIRES: x86_64
// DEFINE: %{run} = %opt -passes='thinlto-pre-link<O3>,function(hone-strict-fp),default<O3>' %t.bc \
// DEFINE:   | llc -O3 -relocation-model=pic -filetype=obj -o %t.o && %clang %t.o -lm -o %t && %t
// RUN: %clang -O2 -frounding-math -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %{run} | FileCheck %s
// RUN: %clang -O2 -ffp-model=strict -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,FLAGS

#include <fenv.h>
#include <stdio.h>
#include <xmmintrin.h>

#define OPAQUE __attribute__((noinline))

OPAQUE void barrier(void) { __asm__ volatile(""); }
OPAQUE void setElsewhere(int mode) { _MM_SET_ROUNDING_MODE(mode); }

// Each result is a quotient rounded up, less the same one rounded down.
#define CASES(name, Real, up, down)                                                                \
  OPAQUE Real name##Merge(Real a, Real b) {                                                        \
    Real low = a / b;                                                                              \
    up;                                                                                            \
    Real high = a / b;                                                                             \
    down;                                                                                          \
    return high - low;                                                                             \
  }                                                                                                \
  OPAQUE Real name##Sink(Real a, Real b, int used) {                                               \
    up;                                                                                            \
    Real high = a / b;                                                                             \
    down;                                                                                          \
    if (!used)                                                                                     \
      return 0;                                                                                    \
    barrier();                                                                                     \
    return high - a / b;                                                                           \
  }                                                                                                \
  OPAQUE Real name##Hoist(Real a, Real b, int count) {                                             \
    Real results[2] = {0, 0};                                                                      \
    for (int i = 0; i < count; i++) {                                                              \
      if (i & 1)                                                                                   \
        up;                                                                                        \
      results[i & 1] = a / b;                                                                      \
      down;                                                                                        \
    }                                                                                              \
    return results[1] - results[0];                                                                \
  }                                                                                                \
  OPAQUE Real name##Fold(void) {                                                                   \
    Real a = 1, b = 3;                                                                             \
    up;                                                                                            \
    Real high = a / b;                                                                             \
    down;                                                                                          \
    return high - a / b;                                                                           \
  }                                                                                                \
  static void name(void) {                                                                         \
    volatile Real a = 1, b = 3;                                                                    \
    volatile int count = 4;                                                                        \
    printf(#name " %d %d %d %d\n", name##Merge(a, b) > 0, name##Sink(a, b, count) > 0,             \
           name##Hoist(a, b, count) > 0, name##Fold() > 0);                                        \
  }

CASES(library, double, fesetround(FE_UPWARD), fesetround(FE_DOWNWARD))
CASES(intrinsic, float, __builtin_set_flt_rounds(2), __builtin_set_flt_rounds(3))
CASES(x87, long double, __builtin_set_flt_rounds(2), __builtin_set_flt_rounds(3))
CASES(mxcsr, double, _MM_SET_ROUNDING_MODE(_MM_ROUND_UP), _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN))
CASES(callee, double, setElsewhere(_MM_ROUND_UP), setElsewhere(_MM_ROUND_DOWN))

OPAQUE int countInexact(double a, double b) {
  int raised = 0;
  for (int i = 0; i < 2; i++) {
    feclearexcept(FE_ALL_EXCEPT);
    (void)(a / b);
    raised += fetestexcept(FE_INEXACT) != 0;
  }
  return raised;
}

int main(void) {
  fesetround(FE_DOWNWARD);
  library();                                  // CHECK: library 1 1 1 1
  intrinsic();                                // CHECK: intrinsic 1 1 1 1
  x87();                                      // CHECK: x87 1 1 1 1
  mxcsr();                                    // CHECK: mxcsr 1 1 1 1
  callee();                                   // CHECK: callee 1 1 1 1
  printf("inexact %d\n", countInexact(1, 3)); // FLAGS: inexact 2
}
