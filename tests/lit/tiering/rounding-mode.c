// A -frounding-math loop gets plain operations behind a test of the rounding mode, so its optimized
// code follows a mode that is set later.
//
// RUN: %hone run --threads=1 --report=%t.json -frounding-math %s | FileCheck %s --check-prefix=OUTPUT
// RUN: %show_report %t.json add | FileCheck %s

// CHECK: remark: {{.*}}this loop checks the rounding mode once

#include <fenv.h>
#include <stdio.h>

enum { length = 256 };
float ones[length], tiny[length], sums[length];

__attribute__((noinline)) void add(void) {
  for (int i = 0; i < length; i++)
    sums[i] = ones[i] + tiny[i];
}

static void show(int mode) {
  fesetround(mode);
  add();
  fesetround(FE_TONEAREST);
  printf("%a %a\n", sums[0], sums[length - 1]);
}

int main(void) {
  for (int i = 0; i < length; i++) {
    ones[i] = 1;
    tiny[i] = i % 2 ? -0x1p-30f : 0x1p-30f;
  }
  for (int round = 0; round < 10000; round++)
    add();
  // OUTPUT: 0x1.000002p+0 0x1p+0
  show(FE_UPWARD);
  // OUTPUT-NEXT: 0x1p+0 0x1.fffffep-1
  show(FE_DOWNWARD);
  // OUTPUT-NEXT: 0x1p+0 0x1p+0
  show(FE_TONEAREST);
}
