#define DOCTEST_CONFIG_IMPLEMENT
#include "ScratchFolder.h"

#include <doctest/doctest.h>

int main(int argc, char **argv) {
  // No test may see the user's cache.
  const ScratchFolder cache;
  setenv("HONE_CACHE_DIR", cache.path().c_str(), /*replace=*/1);
  return doctest::Context(argc, argv).run();
}
