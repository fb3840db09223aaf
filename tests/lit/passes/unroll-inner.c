// RUN: %clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -ffp-contract=off \
// RUN:   -S -emit-llvm %s -o - | %opt -S \
// RUN:   -passes='function(sroa,instcombine,loop(loop-rotate,indvars),simplifycfg,hone-unroll-inner,loop(loop-unroll-full))' \
// RUN:   | FileCheck %s

// CHECK-LABEL: @filter(
// CHECK-COUNT-100: fmul
void filter(const float *samples, const float *weights, float *output, long count) {
  for (long index = 0; index < count; ++index) {
    float sum = 0;
    for (long tap = 0; tap < 100; ++tap)
      sum += weights[tap] * samples[index + tap];
    output[index] = sum;
  }
}

// A vector of rows would have to be gathered.
// CHECK-LABEL: @dotProducts(
// CHECK: fmul
// CHECK-NOT: fmul
void dotProducts(const float *rows, const float *weights, float *output, long count) {
  for (long row = 0; row < count; ++row) {
    float sum = 0;
    for (long column = 0; column < 100; ++column)
      sum += weights[column] * rows[row * 100 + column];
    output[row] = sum;
  }
}

// Integers can be added in any order, so the inner loop is vectorized itself.
// CHECK-LABEL: @integerFilter(
// CHECK: = mul
// CHECK-NOT: = mul
void integerFilter(const int *samples, const int *weights, int *output, long count) {
  for (long index = 0; index < count; ++index) {
    int sum = 0;
    for (long tap = 0; tap < 100; ++tap)
      sum += weights[tap] * samples[index + tap];
    output[index] = sum;
  }
}
