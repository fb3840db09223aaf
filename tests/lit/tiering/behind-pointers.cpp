// Settings in a struct, a global and a vtable are specialized on. Each is changed for the last call,
// which its guard has to notice.
//
// RUN: %clangxx -O2 %s -o %t.native
// RUN: %hone run --threads=1 --report=%t.json %s -- 7 | diff - <(%t.native 7)
// RUN: %show_report %t.json byField byGlobal byVirtualCall | FileCheck %s

#include <stdio.h>
#include <stdlib.h>

constexpr unsigned length = 200;
unsigned char bytes[length];

struct Settings {
  unsigned unused, divisor;
};

// CHECK-LABEL: byField: specialized
// CHECK-NEXT: compiled, 1 misses
// CHECK-NEXT: variant settings.divisor = 7: {{[1-9][0-9]+}} hits
extern "C" [[gnu::noinline]] void byField(const Settings &settings, unsigned char *out) {
  for (unsigned i = 0; i < length; i++)
    out[i] += i % settings.divisor;
}

unsigned modulus;

// CHECK-LABEL: byGlobal: specialized
// CHECK-NEXT: compiled, 1 misses
// CHECK-NEXT: variant modulus = 7: {{[1-9][0-9]+}} hits
extern "C" [[gnu::noinline]] void byGlobal(unsigned char *out) {
  for (unsigned i = 0; i < length; i++)
    out[i] += i % modulus;
}

struct Operation {
  virtual unsigned apply(unsigned value) const = 0;
};
struct Triple : Operation {
  unsigned apply(unsigned value) const override { return 3 * value; }
};
struct Square : Operation {
  unsigned apply(unsigned value) const override { return value * value; }
};

// CHECK-LABEL: byVirtualCall: specialized
// CHECK-NEXT: compiled, {{[1-9][0-9]*}} misses
// CHECK-NEXT: variant typeid(operation) = Triple: {{[1-9][0-9]+}} hits
// CHECK-NEXT: inlined Triple::apply(unsigned int) const
// CHECK-NOT: Square
extern "C" [[gnu::noinline]] void byVirtualCall(const Operation &operation, unsigned char *out) {
  for (unsigned i = 0; i < length; i++)
    out[i] += operation.apply(i);
}

void runAll(unsigned divisor, const Operation &operation) {
  const Settings settings{0, divisor};
  modulus = divisor;
  byField(settings, bytes);
  byGlobal(bytes);
  byVirtualCall(operation, bytes);
}

int main(int, char **argv) {
  const unsigned divisor = (int)strtol(argv[1], nullptr, 10);
  for (int round = 0; round < 10001; round++)
    runAll(divisor, Triple());
  runAll(divisor + 4, Square());
  for (unsigned byte : bytes)
    printf("%u\n", byte);
}
