// Checks that the common rotate idiom still works when it is hot with a count of zero.
#include <stdio.h>
__attribute__((noinline)) unsigned mix(const unsigned *p, int n, int r) {
  unsigned h = 0;
  for (int i = 0; i < n; i++)
    h += (p[i] << r) | (p[i] >> (32 - r));
  return h;
}
int main(int c, char **v) {
  (void)v;
  unsigned a[64];
  for (int i = 0; i < 64; i++)
    a[i] = i * 2654435761u;
  unsigned long s = 0;
  for (int i = 0; i < 4000000; i++) {
    a[i & 63]++;
    s += mix(a, 64, c - 1);
  }
  printf("%lu\n", s);
}
