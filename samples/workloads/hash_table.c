/* Group-by counting in a generic hash table: capacity, key size and hash function are its fields.
 */
#include "workload.h"

typedef uint64_t (*Hash)(const void *key, size_t size);

typedef struct {
  size_t capacity, key_size;
  Hash hash;
  unsigned char *keys;
  uint32_t *counts;
} Table;

static uint64_t hash_words(const void *key, size_t size) {
  uint64_t hash = 0;
  for (size_t at = 0; at + 4 <= size; at += 4) {
    uint32_t word;
    memcpy(&word, (const char *)key + at, sizeof word);
    hash = (hash + word) * 0x9e3779b97f4a7c15u;
  }
  return hash;
}

static uint64_t hash_bytes(const void *key, size_t size) {
  uint64_t hash = 5381;
  for (size_t at = 0; at < size; at++)
    hash = hash * 33 + ((const unsigned char *)key)[at];
  return hash;
}

static void count(Table *table, const void *key) {
  size_t slot = table->hash(key, table->key_size) % table->capacity;
  while (table->counts[slot] &&
         memcmp(table->keys + slot * table->key_size, key, table->key_size) != 0)
    slot = (slot + 1) % table->capacity;
  if (table->counts[slot]++ == 0)
    memcpy(table->keys + slot * table->key_size, key, table->key_size);
}

int main(int argc, char **argv) {
  Table table = {SETTING(1, 6151), SETTING(2, 12), SETTING(3, 0) ? hash_bytes : hash_words, NULL,
                 NULL};
  table.keys = calloc(table.capacity, table.key_size);
  table.counts = calloc(table.capacity, sizeof *table.counts);
  size_t rows = table.capacity / 4;
  uint8_t *column = random_bytes(rows * table.key_size);
  for (int scan = 0; scan < 70000 * SCALE; scan++)
    for (size_t row = scan % 16; row < rows; row++)
      count(&table, column + row * table.key_size);
  print_checksum(table.counts, table.capacity * sizeof *table.counts);
}
