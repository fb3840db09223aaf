// Checks that a 5 GiB zero array costs only the pages that are touched.
#include <stdio.h>
#include <sys/resource.h>
static char huge[5ul << 30];
__attribute__((noinline)) int bump(unsigned long at) { return ++huge[at]; }
int main(void) {
  long total = 0;
  for (unsigned long i = 0; i < 2000000; i++)
    total += bump((i % 20) << 28);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%ld last %d sparse %d\n", total, bump(sizeof huge - 1), usage.ru_maxrss < 2 << 20);
  return 0;
}
