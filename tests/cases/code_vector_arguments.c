// Checks that hot functions keep their module's way of passing vectors wider than its registers.
#include <stdio.h>
typedef unsigned narrow __attribute__((vector_size(16)));
typedef unsigned wide __attribute__((vector_size(32)));
typedef unsigned widest __attribute__((vector_size(64)));
__attribute__((noinline)) narrow step_narrow(narrow v, int shift) { return v * 3 + (v >> shift); }
__attribute__((noinline)) wide step_wide(wide v, wide w, int shift) { return v * 5 + (w >> shift); }
__attribute__((noinline)) widest step_widest(widest v, int shift) { return v * 7 + (v >> shift); }
wide (*volatile indirect)(wide, wide, int) = step_wide;
// First called when its callees are already optimized.
__attribute__((noinline)) unsigned late(wide v, widest w) {
  return step_wide(v, v, 1)[6] + step_widest(w, 1)[14];
}
int main(void) {
  volatile int shift = 3;
  narrow a = {1, 2, 3, 4};
  wide b = {1, 2, 3, 4, 5, 6, 7, 8};
  widest c = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  for (int i = 0; i < 1500000; i++) {
    if (i == 1400000)
      shift = 5;
    a = step_narrow(a, shift);
    b = indirect(step_wide(b, b + 1, shift), b, shift);
    c = step_widest(c, shift);
  }
  printf("%u %u %u %u %u %u\n", a[3], b[0], b[7], c[5], c[15], late(b, c));
  return 0;
}
