/* Forced inlining and SIMD intrinsics (Debian: libxxhash-dev): hash short keys and long streams. */
#include "../scale.h"

#define XXH_INLINE_ALL
#include <stdio.h>
#include <xxhash.h>

static unsigned char bytes[1 << 16];

int main(int argc, char **argv) {
  (void)argv;
  const size_t key_size = 23 + argc, chunk_size = 1000 * argc;
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (unsigned char)(i * i >> 3);

  XXH64_hash_t total = 0;
  for (int round = 0; round < 20000 * SCALE; round++) {
    for (size_t at = 0; at + key_size <= sizeof bytes; at += key_size)
      total += XXH3_64bits_withSeed(bytes + at, key_size, round);
    XXH3_state_t stream;
    XXH3_128bits_reset(&stream);
    for (size_t at = 0; at + chunk_size <= sizeof bytes; at += chunk_size)
      XXH3_128bits_update(&stream, bytes + at, chunk_size);
    total ^= XXH3_128bits_digest(&stream).high64 + XXH64(bytes, round % 4096, total) +
             XXH32(bytes, round % 300, 0);
    bytes[round % sizeof bytes] = (unsigned char)total;
  }
  printf("%016llx\n", (unsigned long long)total);
}
