// Template-heavy C++ with exceptions (Debian: nlohmann-json3-dev): build, print, parse and patch
// documents.
#include "../scale.h"

#include <iostream>
#include <nlohmann/json.hpp>

int main() {
  using nlohmann::json;
  json orders = json::array();
  for (int i = 0; i < 5000; i++)
    orders.push_back(
        {{"id", i}, {"price", i * 0.37}, {"tags", {"new", std::to_string(i * 7919 % 1000)}}});
  std::size_t total = 0;
  for (int round = 0; round < 100 * SCALE; round++) {
    const std::string text = orders.dump();
    json changed = json::from_cbor(json::to_cbor(json::parse(text)));
    changed[round % 5000]["id"] = -1;
    total += text.size() + json::diff(orders, changed).size();
    try {
      total += json::parse(text.substr(0, 1000 + round)).size();
    } catch (const json::parse_error &error) {
      total += error.byte;
    }
  }
  std::cout << total << '\n';
}
