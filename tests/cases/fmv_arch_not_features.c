// Checks that an arch= version is chosen by CPU model and not because the CPU has that model's
// features.
#include <stdio.h>
__attribute__((target("default"))) int model(void) { return 0; }
__attribute__((target("arch=haswell"))) int model(void) { return 1; }
__attribute__((target("arch=znver1"))) int model(void) { return 2; }
int main(void) {
  __builtin_cpu_init();
  int want = __builtin_cpu_is("haswell") ? 1 : __builtin_cpu_is("znver1") ? 2 : 0;
  puts(model() == want ? "ok" : "wrong version");
  return 0;
}
