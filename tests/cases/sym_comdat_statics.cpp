// Checks that inline variables and static locals of inline functions and templates exist once and
// are initialized once.
#include <cstdio>
inline int inits;
[[gnu::noinline]] inline int next() { return ++inits; }
inline int ticket = next();
template <class T> struct Slot {
  static inline int id = next();
};
inline int &shared() {
  static int v = next() * 100;
  return v;
}
[[gnu::noinline]] int *left() {
  ++shared();
  return &Slot<char>::id;
}
[[gnu::noinline]] int *right() {
  ++shared();
  return &Slot<char>::id;
}
int main() {
  int *a = left(), *b = right();
  std::printf("same %d ids %d shared %d inits %d\n", a == b, ticket + *a, shared(), inits);
}
