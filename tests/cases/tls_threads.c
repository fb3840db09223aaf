// Checks that thread-local variables start from their initializers and stay separate in every
// thread.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
_Thread_local long seeded = 40;
_Thread_local _Alignas(64) char block[64];
__attribute__((noinline)) long bump(long n) {
  block[3] += 1;
  return seeded += n;
}
static void *work(void *p) {
  long *io = p;
  bump(*io);
  char *volatile at = block;
  *io = bump(*io) * 10 + block[3] + (long)((uintptr_t)at % 64);
  return 0;
}
int main(void) {
  pthread_t t[3];
  long v[3] = {1, 2, 3};
  bump(100);
  for (int i = 0; i < 3; i++)
    pthread_create(&t[i], 0, work, &v[i]);
  for (int i = 0; i < 3; i++)
    pthread_join(t[i], 0);
  printf("%ld %ld %ld main %ld\n", v[0], v[1], v[2], seeded);
  return 0;
}
