// An interpreter reaches optimized code in mid-run, though its program holds label addresses that
// the first tier handed out.
//
// RUN: %hone run --threads=1 --report=%t.json %s | FileCheck %s --check-prefix=OUTPUT
// RUN: %show_report %t.json interpret | FileCheck %s

// OUTPUT: 6000000
// OUTPUT-NEXT: 30
// CHECK: interpret: {{optimized|specialized}}
// CHECK-NEXT: loop 1, compiled

#include <stdio.h>

static void *program[5];

__attribute__((noinline)) long interpret(long count) {
  if (!program[0]) {
    program[0] = &&addOne;
    program[1] = &&addOne;
    program[2] = &&addOne;
    program[3] = &&repeat;
    program[4] = &&stop;
  }
  void **next = program;
  long total = 0;
  goto **next++;
addOne:
  total++;
  goto **next++;
repeat:
  if (--count)
    next = program;
  goto **next++;
stop:
  return total;
}

int main(void) {
  printf("%ld\n", interpret(2000000));
  printf("%ld\n", interpret(10));
}
