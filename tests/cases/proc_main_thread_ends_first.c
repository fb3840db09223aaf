// Checks that after pthread_exit in main, the process ends with its last thread and runs handlers.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
// It is released when the main thread ends. AddressSanitizer can't join that thread.
static pthread_mutex_t main_alive;
volatile unsigned divisor = 7;
__attribute__((noinline)) unsigned reduce(unsigned x, unsigned m) { return x % m; }
static unsigned warm(void) {
  unsigned total = 0;
  for (unsigned i = 0; i < 3000000; i++)
    total += reduce(i, divisor);
  return total;
}
static void handler(void) { puts("handler"); }
static void *outlive(void *argument) {
  pthread_mutex_lock(&main_alive);
  divisor = 11;
  printf("worker %u\n", warm());
  return argument;
}
int main(void) {
  atexit(handler);
  printf("main %u\n", warm());
  pthread_mutexattr_t robust;
  pthread_mutexattr_init(&robust);
  pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&main_alive, &robust);
  pthread_mutex_lock(&main_alive);
  pthread_t worker;
  pthread_create(&worker, NULL, outlive, NULL);
  pthread_exit(NULL);
}
