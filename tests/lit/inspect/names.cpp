// Values go by what the source calls them, with or without -g. With only the names that are in the
// IR, the report says what those tell.
//
// RUN: %hone run --tiering=stress --report=%t.json %s -- 7
// RUN: %show_report %t.json member element global local getter | FileCheck %s
// RUN: %hone run --tiering=stress --report=%t.json -g %s -- 7
// RUN: %show_report %t.json member element global local getter | FileCheck %s
// RUN: %clangxx -O1 -g -S -emit-llvm -fno-inline %s -o %t.ll
// RUN: %hone run --tiering=stress --report=%t.json %t.ll -- 7
// RUN: %show_report %t.json member element global | FileCheck %s --check-prefix=SIMPLIFIED
// RUN: %clangxx -O1 -S -emit-llvm -fno-discard-value-names %s -o %t.ll
// RUN: %hone run --tiering=stress --report=%t.json %t.ll -- 7
// RUN: %show_report %t.json member global | FileCheck %s --check-prefix=PLAIN
// RUN: %clangxx -O1 -S -emit-llvm %s -o %t.ll
// RUN: %hone run --tiering=stress --report=%t.json %t.ll -- 7
// RUN: %show_report %t.json member global | FileCheck %s --check-prefix=NAMELESS

#include <stdlib.h>

#define APART extern "C" [[gnu::noinline]]

struct Empty {};
struct Base : Empty {
  unsigned first;
};
struct Filter : Base {
  struct {
    unsigned padding, divisor;
  } output;
  unsigned grid[3][4];
  [[gnu::noinline]] unsigned size() const { return first; }
};
Filter shared;
volatile unsigned sink;

// CHECK-LABEL: member: specialized
// CHECK-DAG: filter->first = 7
// CHECK-DAG: filter->output.divisor = 8
// SIMPLIFIED: filter->output.divisor = 8
// PLAIN: filter[...] = 8
// NAMELESS: argument 1[...] = 8
APART void member(const Filter *filter) { sink = sink / filter->first / filter->output.divisor; }

// CHECK-LABEL: element: specialized
// CHECK-DAG: filter.grid[2][1] = 9
// CHECK-DAG: others[1].first = 7
// SIMPLIFIED: filter.grid[2][1] = 9
APART void element(const Filter &filter, const Filter *others) {
  sink = sink / filter.grid[2][1] / others[1].first;
}

// CHECK-LABEL: global: specialized
// CHECK: shared.output.divisor = 8
// SIMPLIFIED: shared.output.divisor = 8
// PLAIN: shared[...] = 8
// NAMELESS: shared[...] = 8
APART void global() { sink = sink / shared.output.divisor; }

// CHECK-LABEL: local: specialized
// CHECK: step = 7
APART void local(const char *text) {
  const int step = strtol(text, nullptr, 10);
  for (int i = 0; i < 100000; i++)
    sink = i % step;
}

// CHECK-LABEL: getter: specialized
// CHECK: filter->size() = 7
APART void getter(const Filter *filter) { sink = sink / filter->size(); }

int main(int, char **argv) {
  const unsigned seven = strtol(argv[1], nullptr, 10);
  shared.first = seven;
  shared.output.divisor = seven + 1;
  shared.grid[2][1] = seven + 2;
  const Filter *filters = new Filter[2]{shared, shared};
  for (int i = 0; i < 1000; i++) {
    member(filters);
    element(*filters, filters);
    global();
    getter(filters);
  }
  local(argv[1]);
}
