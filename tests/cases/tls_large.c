// Checks that megabytes of thread-local data start afresh in each thread, even on a reused stack.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
enum { size = 1 << 18 };
_Thread_local long zeroed[size];
_Thread_local _Alignas(4096) int seeded[1 << 14] = {1, [9999] = 5};
__attribute__((noinline)) long bump(long i) { return ++zeroed[i * 31 % size] + seeded[9999]; }
static void *work(void *argument) {
  long total = 0;
  for (long i = 0; i < 1000000; i++)
    total += bump(i);
  int *volatile address = seeded;
  printf("%ld %d aligned %d\n", total, seeded[0], (uintptr_t)address % 4096 == 0);
  seeded[0] = seeded[9999] = 0;
  return argument;
}
int main(void) {
  work(NULL);
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
  }
  return 0;
}
