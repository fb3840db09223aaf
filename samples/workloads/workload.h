/* Common to every workload: settings known only at run time, input data, and a checksum. */
#pragma once
#include "../scale.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* SETTING(i, usual) is argv[i], else `usual`, hidden from the compiler.
   With -DFIXED it is the literal `usual`: the hand-specialized build. */
#ifdef FIXED
#define SETTING(index, usual) (usual)
#else
#define SETTING(index, usual) read_setting(argc, argv, index, usual)
static inline long read_setting(int argc, char **argv, int index, long usual) {
  volatile long value = index < argc ? strtol(argv[index], NULL, 0) : usual;
  return value;
}
#endif

static inline uint32_t next_random(void) {
  static uint64_t state = 0x243f6a8885a308d3u;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 32);
}

static inline uint8_t *random_bytes(size_t count) {
  uint8_t *bytes = (uint8_t *)malloc(count);
  for (size_t i = 0; i < count; i++)
    bytes[i] = (uint8_t)next_random();
  return bytes;
}

/* Small whole numbers, so that sums are exact with or without fused multiply-add. */
static inline float *random_floats(size_t count) {
  float *values = (float *)malloc(count * sizeof(float));
  for (size_t i = 0; i < count; i++)
    values[i] = (float)(next_random() % 9) - 4.0f;
  return values;
}

static inline void print_checksum(const void *data, size_t size) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3u;
  printf("%016llx\n", (unsigned long long)hash);
}
