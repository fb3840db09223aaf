// Each trip's alloca stays its own once the loop's bounds are constants.
// RUN: %hone cc -Os %s -o %t && env HONE_TIERING=stress %t

#include <alloca.h>

__attribute__((noinline)) int first(const int *values) { return values[0]; }

__attribute__((noinline)) int sum(int count, int divisor) {
  int *kept[32], total = 0;
  for (int i = 0; i < count; i++) {
    kept[i] = alloca(sizeof(int) * divisor);
    *kept[i] = i % divisor;
  }
  for (int i = 0; i < count; i++)
    total += first(kept[i]);
  return total;
}

int main(void) {
  static volatile int count = 8, divisor = 3;
  for (int i = 0; i < 1000; i++)
    if (sum(count, divisor) != 7)
      return 1;
}
