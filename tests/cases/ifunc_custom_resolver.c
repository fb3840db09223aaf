// Checks that a hand-written ifunc resolver decides the callee and is not consulted again on later
// calls.
#include <stdio.h>
static volatile int choice = 1;
static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }
static int (*pick(void))(int) { return choice ? thrice : twice; }
int scale(int) __attribute__((ifunc("pick")));
__attribute__((noinline)) int use(int x) { return scale(x); }
int main(void) {
  printf("%d\n", use(5));
  choice = 0;
  printf("%d\n", use(7));
  return 0;
}
