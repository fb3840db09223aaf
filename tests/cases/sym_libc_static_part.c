// Checks that at_quick_exit, pthread_atfork and stat resolve, although the C library links some of
// them statically.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
static void nothing(void) {}
static void bye(void) {
  puts("quick handler");
  fflush(stdout);
}
int main(void) {
  struct stat s;
  printf("dir %d\n", stat("/", &s) == 0 && S_ISDIR(s.st_mode));
  printf("atfork %d\n", pthread_atfork(nothing, nothing, nothing));
  at_quick_exit(bye);
  quick_exit(0);
}
