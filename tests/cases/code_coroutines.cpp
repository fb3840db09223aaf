// Checks coroutines that get hot between suspensions, throw, and are destroyed while suspended.
#include <coroutine>
#include <cstdio>
#include <exception>
struct Note {
  const char *text;
  ~Note() { std::puts(text); }
};
struct Generator {
  struct promise_type {
    long value = 0;
    std::exception_ptr failure;
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long next) {
      value = next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { failure = std::current_exception(); }
  };
  std::coroutine_handle<promise_type> handle;
  ~Generator() { handle.destroy(); }
  long next() {
    handle.resume();
    if (handle.promise().failure)
      std::rethrow_exception(handle.promise().failure);
    return handle.promise().value;
  }
};
Generator remainders(long divisor) {
  Note note{"remainders destroyed"};
  for (long i = 0;; i++)
    co_yield i % divisor;
}
Generator sums(Generator &source, long group, long limit) {
  Note note{"sums unwound"};
  for (long round = 0; round < limit; round++) {
    long total = 0;
    for (long i = 0; i < group; i++)
      total += source.next();
    co_yield total;
  }
  throw limit;
}
int main() {
  volatile long divisor = 7;
  Generator source = remainders(divisor), grouped = sums(source, 4, 400000);
  long total = 0;
  try {
    for (;;)
      total += grouped.next();
  } catch (long limit) {
    std::printf("%ld after %ld\n", total, limit);
  }
}
