// Checks that a hot call through a pointer to memmove still copies overlapping bytes.
#include <stdio.h>
#include <string.h>
typedef void *(*cp)(void *, const void *, size_t);
cp volatile table[2] = {memmove, memcpy};
__attribute__((noinline)) int shift(cp f, char *b, size_t n, int i) {
  b[0] = i;
  f(b + 1, b, n);
  return b[1] + b[40] + b[70] + b[100];
}
int main() {
  char b[256] = {0};
  long s = 0;
  cp f = table[0];
  for (int i = 0; i < 20000000; i++)
    s += shift(f, b, 100, i * 7 % 101) * (long)(i & 7);
  printf("%ld\n", s);
}
