// Checks that a program's own hot strlen doesn't become a call to itself.
#include <stddef.h>
#include <stdio.h>
size_t strlen(const char *s) {
  size_t n = 0;
  while (s[n])
    n++;
  return n;
}
#define CALL strlen(b + (i * 7 & 63))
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
