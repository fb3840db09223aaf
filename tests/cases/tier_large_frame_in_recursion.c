// Checks that a leaf's large buffer isn't inlined into each frame of a deep recursion.
#include <stdio.h>
#include <string.h>
__attribute__((noinline)) void fill(char *b, int n) {
  b[0] = n;
  asm volatile("" ::: "memory");
}
int leaf(int n) {
  char buf[65536];
  fill(buf, n);
  return buf[0];
}
int walk(int n) {
  if (!n)
    return 0;
  int a = leaf(n);
  int r = walk(n - 1);
  return (r * 31) ^ a;
}
int main() {
  unsigned s = 0;
  for (int i = 0; i < 2000; i++)
    s += walk(10000 + i);
  printf("%u\n", s);
}
