// Checks that function addresses keep their alignment, on which pointers to members depend.
#include <cstdint>
#include <cstdio>
[[gnu::aligned(64)]] int line(int x) { return x + 1; }
[[gnu::aligned(4096)]] int page(int x) { return x + 2; }
struct Shape {
  int side = 3;
  int area() const { return side * side; }
  int perimeter() const { return 4 * side; }
  virtual int corners() const { return 4; }
};
int (*volatile functions[])(int) = {line, page};
int (Shape::*volatile members[])() const = {&Shape::area, &Shape::perimeter, &Shape::corners};
static void show() {
  std::printf("%d %d\n", int(reinterpret_cast<std::uintptr_t>(functions[0]) % 64),
              int(reinterpret_cast<std::uintptr_t>(functions[1]) % 4096));
}
int main() {
  show();
  Shape shape;
  long total = 0;
  for (int i = 0; i < 2000000; i++)
    total += functions[i & 1](i) + (shape.*members[i % 3])();
  show();
  std::printf("%ld\n", total);
}
