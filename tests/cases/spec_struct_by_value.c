// Checks that a hot function taking structs by value sees changed fields and never alters the
// caller's copy.
#include <stdio.h>
struct big {
  long v[5];
};
struct small {
  float f;
  int n;
};
volatile long field = 2;
__attribute__((noinline)) long use(struct big b, struct small s, long i) {
  b.v[i % 5] += s.n;
  return b.v[0] + b.v[4] * (long)s.f;
}
int main(void) {
  struct big b = {{1, 2, 3, 4, 5}};
  struct small s = {(float)field, 10};
  long t = 0;
  for (long i = 0; i < 4000000; i++)
    t += use(b, s, i);
  b.v[4] = 900;
  long p = use(b, s, 0);
  s.n = -1;
  printf("%ld %ld %ld kept %ld\n", t, p, use(b, s, 0), b.v[0]);
  return 0;
}
