// Checks that a loop which gets hot mid-call keeps its locals' addresses, its destructors and its
// handler.
#include <cstdio>
struct Note {
  const char *text;
  ~Note() { std::puts(text); }
};
long *volatile watched;
__attribute__((noinline)) void poke(long i) {
  if (i == 7000000)
    *watched += 5;
  if (i == 9000000)
    throw i;
}
int main() {
  Note outer{"outer"};
  long total = 0;
  watched = &total;
  try {
    Note inner{"inner"};
    for (long i = 0;; i++) {
      total += i % 3;
      poke(i);
    }
  } catch (long at) {
    std::printf("%ld %ld %d\n", at, total, watched == &total);
  }
  return 0;
}
