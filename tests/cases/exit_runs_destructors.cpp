// Checks that exit() from a nested call runs atexit handlers and static destructors in reverse
// order and keeps its status.
#include <cstdio>
#include <cstdlib>
struct Item {
  const char *s;
  ~Item() { std::puts(s); }
};
Item first{"first"};
[[gnu::noinline]] void touch() { static Item local{"local"}; }
[[gnu::noinline]] void quit() {
  std::puts("leaving");
  std::exit(7);
}
int main() {
  std::atexit([] { std::puts("handler"); });
  touch();
  quit();
}
