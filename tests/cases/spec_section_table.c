// Checks that a pointer to a section's first entry can reach the later ones.
#include <stdio.h>
struct e {
  int k, v;
};
#define E(n, a, b) static const struct e n __attribute__((used, section("tbl"))) = {a, b};
// NOLINTNEXTLINE(bugprone-reserved-identifier)
E(a, 3, 10) E(b, 5, 20) E(c, 7, 30) E(d, 9, 40) extern const struct e __start_tbl[], __stop_tbl[];
__attribute__((noinline)) long sum(const struct e *t, long x) {
  if (x < 0)
    printf("%p", &a);
  return x % t->k + t[1 + (x & 1)].v;
}
int main() {
  long s = 0;
  for (long i = 0; i < 20000000; i++)
    s += sum(__start_tbl, i);
  printf("%ld\n", s);
}
