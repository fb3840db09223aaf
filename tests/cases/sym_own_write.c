// Checks that hone's own calls to the C library don't reach the program's functions of those names.
#include <stdio.h>
static int calls;
__attribute__((noinline)) int write(int divisor, int value) { return ++calls, value % divisor; }
__attribute__((noinline)) int getpid(int value) { return ++calls, value + 1; }
int main(int count, char **arguments) {
  (void)arguments;
  long sum = 0;
  for (int value = 0; value < 30000000; value++)
    sum += write(count + 6, getpid(value));
  printf("%ld %d\n", sum, calls);
}
