// Checks that a program's own hot memset doesn't become a call to itself.
#include <stddef.h>
#include <stdio.h>
void *memset(void *p, int c, size_t n) {
  char *d = p;
  for (size_t i = 0; i < n; i++)
    d[i] = c;
  return p;
}
#define CALL (memset(b, i | 1, 100 + (i * 7 & 63)), b[5])
char b[256];
int main() {
  for (int i = 0; i < 200; i++)
    ((volatile char *)b)[i] = 'a';
  long s = 0;
  for (int i = 0; i < 3000000; i++) {
    asm volatile("" ::: "memory");
    s += CALL;
  }
  printf("%ld\n", s);
}
