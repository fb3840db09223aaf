// Checks that variadic doubles, long doubles and structs in registers and on the stack survive a
// function's first call.
#include <stdarg.h>
#include <stdio.h>
struct pair {
  int a;
  double b;
};
struct wide {
  long v[4];
};
__attribute__((noinline)) double gather(int n, ...) {
  va_list ap;
  va_start(ap, n);
  double s = 0;
  for (int i = 1; i <= n; i++)
    s += i * va_arg(ap, double);
  s += va_arg(ap, struct pair).b;
  s += va_arg(ap, struct pair).a;
  s += (double)va_arg(ap, long double);
  s += va_arg(ap, struct wide).v[3];
  va_end(ap);
  return s;
}
int main(void) {
  printf("%.2f\n", gather(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., (struct pair){1, .5},
                          (struct pair){1000, 2}, .25L, (struct wide){{1, 2, 3, 20000}}));
  return 0;
}
