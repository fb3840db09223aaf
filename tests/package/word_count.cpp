// Needs the C++ library's headers and its code, and Clang's own headers.
#include <iostream>
#include <map>
#include <sstream>

int main() {
  std::map<std::string, int> counts;
  std::istringstream text("to be or not to be");
  for (std::string word; text >> word;)
    ++counts[word];
  std::cout << counts.rbegin()->first << ": " << counts.rbegin()->second << '\n';
}
