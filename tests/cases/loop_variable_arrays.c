// Checks that a hot loop frees each pass's variable-length array, and keeps alloca blocks alive.
#include <alloca.h>
#include <stdio.h>
struct link {
  struct link *next;
  long value;
};
__attribute__((noinline)) long touch(long *array, int size, long i) {
  array[0] = i;
  array[size - 1] = 3;
  return array[0] + array[size - 1];
}
__attribute__((noinline)) long scoped(int size) {
  long total = 0;
  for (int round = 0; round < 3; round++) {
    long outer[size + round];
    outer[1] = round;
    for (long i = 0; i < 700000; i++) {
      long inner[size + i % 5];
      total += touch(inner, size, i) + outer[1]++;
    }
    total += outer[1];
  }
  return total;
}
__attribute__((noinline)) long chained(long count) {
  struct link *head = NULL;
  for (long i = 0; i < count; i++)
    if (i % 10007 == 0) {
      struct link *link = alloca(sizeof *link);
      *link = (struct link){head, i};
      head = link;
    }
  // A call here would overwrite blocks that were freed when the loop ended.
  long total = scoped(300);
  for (; head; head = head->next)
    total += head->value;
  return total;
}
int main(void) {
  volatile long count = 3000000;
  printf("%ld\n", chained(count));
  return 0;
}
