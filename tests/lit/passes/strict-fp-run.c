// A guarded loop vectorizes, and still follows each way of setting the mode.
// REQUIRES: x86_64
// RUN: %clang -O2 -frounding-math -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='thinlto-pre-link<O3>,function(hone-strict-fp),default<O3>' -S %t.ll -o %t.2.ll
// RUN: FileCheck %s --check-prefix=IR < %t.2.ll
// RUN: %clang -O2 -Xclang -disable-llvm-passes %t.2.ll -lm -o %t && %t | FileCheck %s

#include <fenv.h>
#include <stdio.h>
#include <xmmintrin.h>

enum { Count = 64 };

// IR-LABEL: define internal {{.*}} @divide.nearest(
// IR-NOT: memcheck
// IR: fdiv <4 x float>
__attribute__((noinline)) void divide(float *restrict out, const float *restrict in, int count) {
  for (int i = 0; i < count; i++)
    out[i] = in[i] / 3;
}

// Two loops in a row, with results and an early exit.
__attribute__((noinline)) long double reduce(const float *in, int count) {
  long double sum = 0;
  for (int i = 0; i < count && in[i] > 0; i++)
    sum += in[i];
  for (int i = 1; i < count; i++)
    sum /= in[i] * 3.0L;
  return sum;
}

static void show(const char *mode) {
  float in[Count], out[Count];
  for (int i = 0; i < Count; i++)
    in[i] = 1;
  divide(out, in, Count);
  volatile int two = 2;
  printf("%s %a %La\n", mode, out[Count / 2], reduce(in, two));
}

int main(void) {
  show("nearest"); // CHECK: nearest 0x1.555556p-2 0xa.aaaaaaaaaaaaaabp-4
  fesetround(FE_DOWNWARD);
  show("down"); // CHECK: down 0x1.555554p-2 0xa.aaaaaaaaaaaaaaap-4
  _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
  show("x87"); // CHECK: x87 0x1.555556p-2 0xa.aaaaaaaaaaaaaaap-4
  fesetround(FE_TONEAREST);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);
  show("sse"); // CHECK: sse 0x1.555554p-2 0xa.aaaaaaaaaaaaaabp-4
}
