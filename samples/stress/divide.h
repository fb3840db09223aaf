/* A kernel that gains much from a constant divisor, so that a JIT is tempted to specialize it. */
#pragma once
#include "../workloads/workload.h"

enum { block_size = 256 };

__attribute__((noinline)) static uint32_t sum_quotients(const uint32_t *block, uint32_t divisor) {
  uint32_t total = 0;
  for (int i = 0; i < block_size; i++)
    total += block[i] / divisor;
  return total;
}

/* Takes about half a microsecond for each call, when not specialized. */
static inline uint32_t repeat(uint32_t *block, uint32_t divisor, long calls) {
  uint32_t total = 0;
  for (long call = 0; call < calls; call++) {
    total += sum_quotients(block, divisor);
    block[call % block_size] += total;
  }
  return total;
}

static inline uint32_t *random_block(void) {
  return (uint32_t *)random_bytes(block_size * sizeof(uint32_t));
}
