// Checks that a hot loop destroys each temporary once, conditional ones and early exits included.
#include <cstdio>
#include <string>
long made, destroyed, moved;
struct Tracked {
  const Tracked *home = this;
  long value;
  explicit Tracked(long initial) : value(initial) { made++; }
  Tracked(const Tracked &) = delete;
  ~Tracked() {
    destroyed++;
    moved += home != this;
  }
};
[[gnu::noinline]] long read(const Tracked &tracked) { return tracked.value; }
[[gnu::noinline]] std::string collect(long limit) {
  std::string text = "<";
  const Tracked &extended = Tracked(5);
  for (long i = 0;; i++) {
    Tracked local(i);
    long value = i % 3 ? read(Tracked(i)) + read(extended) : read(local);
    if (value % 7 == 0)
      continue;
    if (i % 200000 == 1)
      text += std::to_string(value) + std::string(1, ',');
    if (read(Tracked(i)) > limit)
      return text;
  }
}
int main() {
  std::puts(collect(1500000).c_str());
  std::printf("made %ld destroyed %ld moved %ld\n", made, destroyed, moved);
}
