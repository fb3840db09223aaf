// A hot loop follows each later rounding mode, whether it is set between calls or in mid-loop.
// RUN: %compare_with_native -frounding-math %s | FileCheck %s
// CHECK:      0x1.555556p-2 -0x1.555556p-2
// CHECK-NEXT: 0x1.555556p-2 -0x1.555554p-2
// CHECK-NEXT: 0x1.555554p-2 -0x1.555556p-2
// CHECK-NEXT: 0x1.555554p-2 -0x1.555554p-2
// CHECK-NEXT: rounded down 1000

#include <fenv.h>
#include <stdio.h>

enum { size = 256 };
float in[size], out[size];
volatile float three = 3;

__attribute__((noinline)) void divide(float by) {
  for (int i = 0; i < size; i++)
    out[i] = in[i] / by;
}

__attribute__((noinline)) int switch_late(float by) {
  int lower = 0;
  for (int i = 0; i < 3000000; i++) {
    if (i == 2999000)
      fesetround(FE_DOWNWARD);
    lower += 1 / by < 0x1.555556p-2f;
  }
  fesetround(FE_TONEAREST);
  return lower;
}

int main(void) {
  for (int i = 0; i < size; i++)
    in[i] = i % 2 ? -1.0f : 1.0f;
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (int mode = 0; mode < 4; mode++) {
    fesetround(modes[mode]);
    for (int round = 0; round < (mode ? 100 : 15000); round++)
      divide(three);
    fesetround(FE_TONEAREST);
    printf("%a %a\n", out[100], out[101]);
  }
  printf("rounded down %d\n", switch_late(three));
}
