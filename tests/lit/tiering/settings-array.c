// Each element of a short array of settings gets a guard of its own, and may still change.
// RUN: %hone run --threads=1 --report=%t.json %s | FileCheck %s
// RUN: %show_report %t.json locate | FileCheck %s --check-prefix=REPORT

// CHECK: 2691 2691 1794
// REPORT-DAG: = 7
// REPORT-DAG: = 13

#include <stdio.h>

typedef struct {
  int rank;
  unsigned long shape[4];
} View;

__attribute__((noinline)) static unsigned long locate(const View *view, unsigned long items) {
  unsigned long total = 0;
  for (unsigned long item = 0; item < items; item++)
    for (int axis = 0; axis < view->rank; axis++)
      total += item % view->shape[axis];
  return total;
}

int main(void) {
  static View view = {2, {7, 13}};
  unsigned long first = locate(&view, 300), last = 0;
  for (int round = 0; round < 1000; round++)
    last = locate(&view, 300);
  view.shape[1] = 7;
  printf("%lu %lu %lu\n", first, last, locate(&view, 300));
}
