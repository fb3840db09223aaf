// Checks that exceptions unwind first-time-called frames, run destructors, and cross library and
// thread boundaries.
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>
struct Guard {
  int n;
  ~Guard() { std::printf("unwind %d\n", n); }
};
struct Mine : std::runtime_error {
  using runtime_error::runtime_error;
};
template <int N> [[gnu::noinline]] void down() {
  Guard g{N};
  if constexpr (N == 0)
    throw Mine("deep");
  else
    down<N - 1>();
}
int main() {
  try {
    down<2>();
  } catch (const std::exception &e) {
    std::printf("%s %d\n", e.what(), dynamic_cast<const Mine *>(&e) != nullptr);
  }
  try {
    (void)std::stoi("x");
  } catch (const std::invalid_argument &) {
    std::puts("from library");
  }
  std::exception_ptr p;
  std::thread([&] {
    try {
      down<0>();
    } catch (...) {
      p = std::current_exception();
    }
  }).join();
  try {
    std::rethrow_exception(p);
  } catch (const Mine &) {
    std::puts("from thread");
  }
}
