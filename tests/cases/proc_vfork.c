// Checks that a vfork child, which shares its parent's memory, can make first calls before exec.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
__attribute__((noinline)) const char *script(int round) { return round ? "exit 5" : "exit 4"; }
__attribute__((noinline)) int finish(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
int main(void) {
  for (volatile int round = 0; round < 2; round++) {
    pid_t child = vfork();
    if (child == 0) {
      execl("/bin/sh", "sh", "-c", script(round), (char *)NULL);
      _exit(127);
    }
    printf("%s gave %d\n", script(round), finish(child));
  }
  return 0;
}
