// Checks first calls and a hot loop on a thread with a 32 KiB stack.
#include <pthread.h>
#include <stdio.h>
volatile unsigned divisor = 9;
__attribute__((noinline)) unsigned reduce(unsigned x, unsigned m) { return x % m; }
static void *work(void *result) {
  unsigned total = 0;
  for (unsigned i = 0; i < 3000000; i++)
    total += reduce(i, divisor);
  *(unsigned *)result = total;
  return NULL;
}
int main(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  unsigned total = 0;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, 32 << 10) ||
      pthread_create(&thread, &attributes, work, &total))
    return 1;
  pthread_join(thread, NULL);
  printf("%u\n", total);
  return 0;
}
