/* Modular exponentiation: the modulus passes through two helpers before it is used. */
#include "workload.h"

static uint64_t multiply(uint64_t a, uint64_t b, uint64_t modulus) { return a * b % modulus; }

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent; exponent >>= 1, base = multiply(base, base, modulus))
    if (exponent & 1)
      result = multiply(result, base, modulus);
  return result;
}

int main(int argc, char **argv) {
  uint64_t modulus = SETTING(1, 998244353), exponent = SETTING(2, 65537), total = 0;
  for (uint64_t base = 2; base < 20000000ull * SCALE; base++)
    total += power(base, exponent, modulus);
  printf("%llu\n", (unsigned long long)total);
}
