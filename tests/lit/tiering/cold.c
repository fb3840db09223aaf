// A function is compiled at its first call, and optimized only as the mode says.
//
// DEFINE: %{check} = %hone run --report=%t.json --threads=1 %s \
// DEFINE:   && %show_report %t.json never once often | FileCheck %s --check-prefix
// RUN: export HONE_TIERING=adaptive && %{check} ADAPTIVE
// RUN: export HONE_TIERING=baseline && %{check} BASELINE
// RUN: export HONE_TIERING=optimized && %{check} OPTIMIZED

// ADAPTIVE: never: uncompiled
// ADAPTIVE-NEXT: once: baseline
// ADAPTIVE-NEXT: often: optimized

// BASELINE: never: uncompiled
// BASELINE-NEXT: once: baseline
// BASELINE-NEXT: often: baseline

// OPTIMIZED: never: uncompiled
// OPTIMIZED-NEXT: once: optimized
// OPTIMIZED: often: optimized

volatile unsigned sink;

__attribute__((noinline)) void never(void) { sink = 1; }
__attribute__((noinline)) void once(void) { sink = 2; }
__attribute__((noinline)) void often(unsigned value) { sink = value * value; }

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1)
    never();
  once();
  for (unsigned i = 0; i < 2000000; i++)
    often(i);
}
