// Checks that a hot loop tells exception types apart, in handlers inside and outside the loop.
#include <cstdio>
#include <stdexcept>
struct Skip {
  long by;
};
struct Stop {
  long at;
};
[[gnu::noinline]] long visit(long i, int ending) {
  if (i == 3000000 && ending == 0)
    throw Stop{i};
  if (i == 3000000 && ending == 1)
    throw std::range_error("range");
  if (i == 3000000)
    throw 2.5;
  if (i % 50000 == 1)
    throw Skip{3};
  if (i % 50000 == 10)
    throw std::out_of_range("inner");
  if (i % 50000 == 20)
    throw 7;
  return i & 3;
}
[[gnu::noinline]] void scan(int ending) {
  long total = 0, logic = 0;
  try {
    for (long i = 0;; i++) {
      try {
        total += visit(i, ending);
      } catch (int value) {
        total += value;
      } catch (const Skip &skip) {
        i += skip.by;
      } catch (const std::logic_error &) {
        logic++;
      }
    }
  } catch (const std::runtime_error &error) {
    std::printf("%s %ld %ld\n", error.what(), total, logic);
  } catch (const Stop &stop) {
    std::printf("stop %ld %ld %ld\n", stop.at, total, logic);
  }
}
int main() {
  try {
    for (int ending = 0; ending < 3; ending++)
      scan(ending);
  } catch (double value) {
    std::printf("escaped %.1f\n", value);
  }
}
