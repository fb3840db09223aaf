// A crash ends the process, even if `main` returns while its backtrace is being made.
// UNSUPPORTED: sanitizer
// RUN: not --crash %hone run -g %s

#include <pthread.h>
#include <stddef.h>
#include <unistd.h>

static int *volatile nowhere;

static void *crash(void *unused) {
  *nowhere = 1;
  return unused;
}

int main(void) {
  // The backtrace gets stuck in this full pipe, until the watchdog ends the process.
  static char filling[1 << 16];
  int ends[2];
  if (pipe(ends) || write(ends[1], filling, sizeof filling) < 0 || dup2(ends[1], STDERR_FILENO) < 0)
    return 1;
  pthread_t thread;
  pthread_create(&thread, NULL, crash, NULL);
  sleep(1);
}
