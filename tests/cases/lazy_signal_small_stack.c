// Checks that a signal handler running for the first time on a 32 KiB alternate stack works and
// stays inside it.
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
static volatile sig_atomic_t got;
__attribute__((noinline)) int tag(int s) { return s == SIGUSR1 ? 42 : 1; }
static void handler(int s) { got = tag(s); }
int main(void) {
  enum { GUARD = 1 << 20, SIZE = 32 << 10 };
  char *m = mmap(0, GUARD + SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (m == MAP_FAILED || mprotect(m + GUARD, SIZE, PROT_READ | PROT_WRITE))
    return 1;
  stack_t ss = {.ss_sp = m + GUARD, .ss_size = SIZE};
  struct sigaction sa = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
  if (sigaltstack(&ss, 0) || sigaction(SIGUSR1, &sa, 0))
    return 2;
  raise(SIGUSR1);
  printf("%d\n", (int)got);
  return 0;
}
