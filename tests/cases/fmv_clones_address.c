// Checks that a target_clones function is callable from a constructor and a static table, and that
// two functions see one address for it.
#include <stdio.h>
__attribute__((target_clones("avx2", "sse4.2", "default"))) int total(const int *v, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += v[i];
  return s;
}
typedef int (*fn)(const int *, int);
fn volatile table[1] = {total};
fn volatile seen_early;
int data[100], early;
__attribute__((constructor)) static void fill(void) {
  for (int i = 0; i < 100; i++)
    data[i] = i;
  early = total(data, 10);
  seen_early = total;
}
int main(void) {
  fn volatile local = total;
  printf("early %d direct %d table %d\n", early, total(data, 100), table[0](data, 50));
  puts(local == seen_early ? "ok" : "addresses differ");
  return 0;
}
