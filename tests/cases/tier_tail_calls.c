// Checks that mutual tail recursion ten million deep runs in constant stack, as it does when
// optimized natively.
#include <stdio.h>
__attribute__((noinline)) long odd(long n, long total);
__attribute__((noinline)) long even(long n, long total) {
  return n ? odd(n - 1, total + 2) : total;
}
__attribute__((noinline)) long odd(long n, long total) {
  return n ? even(n - 1, total ^ n) : total;
}
int main(void) {
  volatile long depth = 10000000;
  printf("%ld\n", even(depth, 0));
  return 0;
}
