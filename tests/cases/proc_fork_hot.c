// Checks that a child forked after a function became hot can run new functions and new hot
// arguments, then exit.
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
volatile unsigned arg = 7;
__attribute__((noinline)) unsigned rem(unsigned x, unsigned m) { return x % m; }
__attribute__((noinline)) unsigned fresh(unsigned x, unsigned m) { return x / m; }
int main(void) {
  unsigned s = 0;
  for (unsigned i = 0; i < 3000000; i++)
    s += rem(i, arg);
  pid_t p = fork();
  if (p < 0)
    return 1;
  if (p == 0) {
    arg = 11;
    for (unsigned i = 0; i < 3000000; i++)
      s += rem(i, arg) + fresh(i, arg);
    printf("child %u\n", s);
    exit(5);
  }
  int st;
  waitpid(p, &st, 0);
  printf("parent %u status %d\n", s, WIFEXITED(st) ? WEXITSTATUS(st) : -1);
  return 0;
}
