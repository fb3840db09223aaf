// Small data stays in reach of code among several arrays that are each out of 32-bit range.
// RUN: %compare_with_native -mcmodel=medium %s | FileCheck %s
// CHECK: 1 2 calls 2000000

#include <stdio.h>

char first[3ul << 30];
int calls;
char second[2ul << 30];

__attribute__((noinline)) void mark(unsigned long from_end) {
  first[sizeof first - from_end] = 1;
  second[sizeof second - from_end] = 2;
  calls++;
}

int main(void) {
  for (unsigned long i = 0; i < 2000000; i++)
    mark(1 + ((i % 8) << 27));
  printf("%d %d calls %d\n", first[sizeof first - 1], second[sizeof second - 1], calls);
}
