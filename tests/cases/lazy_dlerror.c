// Checks that a first call neither clears a pending dlerror message nor leaves one of its own.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
extern int absent_function(void) __attribute__((weak));
__attribute__((noinline)) int pending(void) {
  const char *message = getpid() ? dlerror() : NULL;
  return message && strstr(message, "no-such-library") != NULL;
}
__attribute__((noinline)) int probe(void) { return absent_function ? absent_function() : 0; }
int main(void) {
  printf("opened %d\n", dlopen("/no-such-library.so", RTLD_NOW) != NULL);
  printf("kept %d\n", pending());
  printf("absent %d\n", probe());
  printf("clean %d\n", dlerror() == NULL);
  return 0;
}
