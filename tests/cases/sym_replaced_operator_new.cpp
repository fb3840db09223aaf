// Checks that a replaced operator new serves the program and the C++ library's compiled code alike.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string>
// A header in front of each block makes a mismatched delete fatal.
constexpr std::size_t header = 16;
long allocated, freed;
void *operator new(std::size_t size) {
  allocated++;
  return static_cast<char *>(std::malloc(size + header)) + header;
}
void operator delete(void *block) noexcept {
  if (!block)
    return;
  freed++;
  std::free(static_cast<char *>(block) - header);
}
void operator delete(void *block, std::size_t) noexcept { operator delete(block); }
int main() {
  const long allocatedBefore = allocated, freedBefore = freed;
  int *volatile own = new int(4);
  delete own;
  std::printf("own %ld\n", allocated - allocatedBefore);
  {
    std::runtime_error error("allocated inside the library");
  }
  std::printf("library %ld\n", allocated - allocatedBefore);
  {
    std::string text(100, 'x');
    for (int i = 0; i < 200000; i++)
      text += "grow";
    std::printf("size %zu\n", text.size());
  }
  std::printf("balanced %d\n", allocated - allocatedBefore == freed - freedBefore);
}
