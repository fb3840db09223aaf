/* A small module. `step` does next to nothing, so that timing it times the call. */
unsigned step(unsigned state) { return state + 1; }

unsigned checksum(const unsigned char *bytes, unsigned count) {
  unsigned sum = 0;
  while (count--)
    sum = sum * 31 + *bytes++;
  return sum;
}
