// Checks hot virtual calls whose receiver changes class, even at the same address in mid-loop.
#include <cstdio>
#include <new>
struct Step {
  virtual ~Step() = default;
  virtual long apply(long x) const { return x + 1; }
};
struct Doubler : Step {
  long apply(long x) const override { return 2 * x; }
};
struct Padding {
  virtual ~Padding() = default;
  long unused = 0;
};
struct Scaler : Padding, Step {
  long factor = 9;
  long apply(long x) const override { return factor * x; }
};
alignas(Scaler) unsigned char storage[sizeof(Scaler)];
struct Holder {
  Step *step;
};
[[gnu::noinline]] void replace(Holder &holder) {
  holder.step->~Step();
  holder.step = new (storage) Doubler;
}
[[gnu::noinline]] long run(Holder &holder, long count, long replaceAt) {
  long total = 0;
  for (long i = 0; i < count; i++) {
    if (i == replaceAt)
      replace(holder);
    total += holder.step->apply(i & 15);
  }
  return total;
}
int main() {
  Holder holder{new (storage) Step};
  std::printf("%ld\n", run(holder, 4000000, 3999000));
  Scaler scaler;
  Step plain;
  Step *steps[] = {&scaler, &plain, holder.step};
  long total = 0;
  for (int round = 0; round < 30000; round++) {
    holder.step = steps[round < 20000 ? 0 : round % 3];
    total += run(holder, 100, -1);
  }
  std::printf("%ld\n", total);
}
