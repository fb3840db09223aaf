// Checks that a hot call through a pointer to pow keeps its bits where it may unwind.
#include <cmath>
#include <cstdio>
#include <cstring>
struct G {
  ~G() { asm volatile(""); }
};
double (*volatile fp)(double, double) = pow;
__attribute__((noinline)) double ap(double (*f)(double, double), double x) {
  G g;
  return f(x, 2.0);
}
int main() {
  unsigned long first = 0;
  for (int r = 0; r < 200; r++) {
    unsigned long h = 0;
    for (int i = 1; i < 50000; i++) {
      double d = ap(fp, i * 1.2345678901e-3);
      unsigned long u;
      memcpy(&u, &d, 8);
      h = h * 31 + u;
    }
    if (!r)
      first = h;
    else if (h != first) {
      printf("round %d differs\n", r);
      return 1;
    }
  }
  puts("same");
}
