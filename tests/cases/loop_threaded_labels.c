// Checks a hot direct-threaded interpreter whose label addresses were stored in its program on an
// earlier call.
#include <stdio.h>
static void *program[4];
__attribute__((noinline)) long run(int prepare, long rounds) {
  if (prepare) {
    program[0] = &&add, program[1] = &&mix, program[2] = &&again, program[3] = &&stop;
    return 0;
  }
  void **pc = program;
  long value = 0;
  goto **pc++;
add:
  value += 3;
  goto **pc++;
mix:
  value ^= value >> 3;
  goto **pc++;
again:
  if (--rounds)
    pc = program;
  goto **pc++;
stop:
  return value;
}
int main(void) {
  volatile long rounds = 50;
  long total = run(1, 0);
  for (int i = 0; i < 200000; i++)
    total += run(0, rounds);
  printf("%ld\n", total);
  return 0;
}
