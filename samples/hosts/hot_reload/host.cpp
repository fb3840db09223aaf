// Replaces a pricing rule while another thread is calling it.
//
//   ./hot_reload full_price.c discount.c broken.c
#include <hone/hone.hpp>

#include <atomic>
#include <iostream>
#include <thread>

// Each version has its own variables, so state that has to outlast one lives in the host.
static std::atomic<long> quotes[2];

static void logQuote(int version) { ++quotes[version != 0]; }

int main(int argc, char **argv) try {
  hone::Runtime runtime;
  runtime.define("log_quote", &logQuote);
  hone::Module module = runtime.load(argc > 1 ? argv[1] : "full_price.c");
  const auto price = module.function<int(int)>("price");

  std::atomic<bool> isOpen = true;
  std::thread customers([&] {
    while (isOpen)
      price(250);
  });

  std::cout << "price(100) = " << price(100) << '\n';
  for (int index = 2; index < argc; ++index) {
    try {
      module.reload(argv[index]);
    } catch (const hone::Error &error) {
      std::cout << "kept the old version: " << error.what() << '\n';
    }
    std::cout << "price(100) = " << price(100) << '\n';
  }

  isOpen = false;
  customers.join();
  std::cout << "quotes logged by " << (quotes[0] && quotes[1] ? "both versions" : "one version")
            << '\n';
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
