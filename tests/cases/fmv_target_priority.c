// Checks that a multiversioned function runs the best version the CPU supports.
#include <stdio.h>
__attribute__((target("default"))) int level(void) { return 0; }
__attribute__((target("avx512f"))) int level(void) { return 3; }
__attribute__((target("sse4.2"))) int level(void) { return 1; }
__attribute__((target("avx2"))) int level(void) { return 2; }
int main(void) {
  __builtin_cpu_init();
  int want = __builtin_cpu_supports("avx512f")  ? 3
             : __builtin_cpu_supports("avx2")   ? 2
             : __builtin_cpu_supports("sse4.2") ? 1
                                                : 0;
  puts(level() == want ? "ok" : "wrong version");
  return 0;
}
