// Checks that a hot loop sees a stable field or global change through its own stores and calls.
#include <stdio.h>
#include <string.h>
struct state {
  unsigned char bytes[60];
  unsigned divisor;
};
unsigned global_shift = 3, elsewhere;
__attribute__((noinline)) unsigned long by_bytes(struct state *state, unsigned char *out,
                                                 unsigned count) {
  unsigned long total = 0;
  for (unsigned i = 0; i < count; i++) {
    total += (i + 1000) % state->divisor;
    out[i] = (unsigned char)(i + 1);
  }
  return total;
}
__attribute__((noinline)) unsigned long by_pointer(unsigned *target, unsigned count) {
  unsigned long total = 0;
  for (unsigned i = 0; i < count; i++) {
    total += (i * 77) >> global_shift;
    if (i == count - 9)
      *target = 5;
  }
  return total;
}
__attribute__((noinline)) void overwrite(void *target, unsigned value) {
  memcpy(target, &value, sizeof value);
}
__attribute__((noinline)) unsigned long by_call(struct state *state, void *target) {
  unsigned long total = 0;
  for (unsigned i = 0; i < 4000000; i++) {
    total += i % state->divisor;
    if (i == 3999000)
      overwrite(target, 1000);
  }
  return total;
}
int main(void) {
  struct state state = {{0}, 7};
  unsigned long total = 0;
  volatile unsigned count = 40;
  for (int round = 0; round < 80000; round++)
    total += by_bytes(&state, state.bytes, count) + by_pointer(&elsewhere, count);
  printf("%lu\n", total);
  // The same counts as before, but now the stores reach the settings.
  printf("%lu\n", by_bytes(&state, (unsigned char *)&state + 22, count));
  printf("%lu\n", by_pointer(&global_shift, count));
  printf("%lu\n", by_call(&state, &state.divisor));
  return 0;
}
