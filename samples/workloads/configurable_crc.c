/* A CRC over a radio link's frames. Its parameters are globals, set once from the command line. */
#include "workload.h"

static unsigned width = 24, polynomial = 0x864cfb, symbol_bits = 6, frame_symbols = 10,
                reflected = 0;

static uint32_t shift_in(uint32_t state, unsigned symbol) {
  for (unsigned bit = 0; bit < symbol_bits; bit++) {
    unsigned input = symbol >> (reflected ? bit : symbol_bits - 1 - bit);
    unsigned feedback = (input ^ state >> (width - 1)) & 1;
    state = state << 1 ^ (-feedback & polynomial);
  }
  return state & (uint32_t)((1ull << width) - 1);
}

static void check_frames(const uint8_t *symbols, uint32_t *checks, unsigned frames) {
  for (unsigned frame = 0; frame < frames; frame++) {
    uint32_t state = 0;
    for (unsigned i = 0; i < frame_symbols; i++)
      state = shift_in(state, *symbols++);
    checks[frame] += state;
  }
}

int main(int argc, char **argv) {
  width = SETTING(1, width);
  polynomial = SETTING(2, polynomial);
  symbol_bits = SETTING(3, symbol_bits);
  frame_symbols = SETTING(4, frame_symbols);
  reflected = SETTING(5, reflected);
  const unsigned frames = 1000;
  uint8_t *symbols = random_bytes(frames * frame_symbols + 64);
  uint32_t *checks = calloc(frames, sizeof *checks);
  for (int burst = 0; burst < 12000 * SCALE; burst++)
    check_frames(symbols + burst % 64, checks, frames);
  print_checksum(checks, frames * sizeof *checks);
}
