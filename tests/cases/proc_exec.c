// Checks that exec replaces a hot program, keeps its environment and runs none of its handlers.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
volatile unsigned divisor = 7;
__attribute__((noinline)) unsigned reduce(unsigned x, unsigned m) { return x % m; }
static void handler(void) { puts("handler ran"); }
int main(void) {
  atexit(handler);
  unsigned total = 0;
  for (unsigned i = 0; i < 2000000; i++)
    total += reduce(i, divisor);
  char text[16];
  snprintf(text, sizeof text, "%u", total);
  setenv("TOTAL", text, 1);
  execl("/bin/sh", "sh", "-c", "echo total $TOTAL; exit 3", (char *)NULL);
  return 1;
}
