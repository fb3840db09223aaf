// Header-only Boost (Debian: libboost-dev): large integers, checksums and a flat map.
#include "../scale.h"

#include <boost/container/flat_map.hpp>
#include <boost/crc.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <cstdio>

int main(int argc, char **) {
  using boost::multiprecision::cpp_int;
  const cpp_int modulus = (cpp_int(1) << (520 + argc)) - 1;
  boost::container::flat_map<unsigned, int> counts;
  cpp_int value = 3;
  int refusals = 0;
  for (int round = 0; round < 2000 * SCALE; round++) {
    value = powm(value + round + 2, cpp_int((value >> 300) + 65537), modulus);
    const std::string digits = value.str();
    boost::crc_32_type checksum;
    checksum.process_bytes(digits.data(), digits.size());
    ++counts[checksum.checksum() % 64];
    try {
      value /= checksum.checksum() % 8;
    } catch (const std::overflow_error &) {
      refusals++;
    }
  }
  std::printf("%zu %d %d %s\n", counts.size(), counts.begin()->second, refusals,
              cpp_int(value % 1000000007).str().c_str());
}
