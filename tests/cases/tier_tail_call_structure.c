// Checks that tail calls that return a two-register structure need no stack.
#include <stdbool.h>
#include <stdio.h>
#define N __attribute__((noinline))
typedef struct {
  long a, b;
} P;
N P g(long n, long s);
N P f(long n, long s) {
  if (!n)
    return (P){s, 1};
  return g(n - 1, s + n);
}
N P g(long n, long s) {
  if (!n)
    return (P){s, 2};
  return f(n - 1, s ^ n);
}
#define R f(n, 0).a
int main(int c, char **v) {
  (void)v;
  long n = 5000000 * c;
  printf("%ld\n", R);
}
