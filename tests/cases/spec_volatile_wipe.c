// Checks that a wipe through a volatile pointer to memset isn't optimized away.
#include <stdio.h>
#include <string.h>
static void *(*volatile wipe)(void *, int, size_t) = memset;
__attribute__((noinline)) void derive(char *k, int i) {
  for (int j = 0; j < 8; j++)
    memset(k + 8 * j, 'S', 8);
  k[0] = i;
}
char *volatile seen;
__attribute__((noinline)) int use(int i) {
  char key[512];
  derive(key + 256, i);
  seen = key + 256;
  int r = (unsigned char)key[256];
  wipe(key, 0, sizeof key);
  return r;
}
int main() {
  long left = 0;
  for (int i = 0; i < 20000000; i++) {
    use(i);
    left += ((volatile char *)seen)[8] == 'S';
  }
  printf("left %ld\n", left);
}
