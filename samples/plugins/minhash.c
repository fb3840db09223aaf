// A SQLite extension for finding near-duplicate text. A query passes the same settings for each
// row.
//
//   hone cc -shared -fPIC minhash.c -o minhash.so
//   sqlite3 -cmd '.load ./minhash' :memory: \
//     "SELECT similarity(minhash('the cat sat', 3, 20), minhash('the cat sits', 3, 20))"

#include <sqlite3ext.h>
#include <stdint.h>
#include <string.h>

SQLITE_EXTENSION_INIT1

enum { MostBins = 1024 };

/// One-permutation hashing: each run of `width` bytes falls in one bin, which keeps its least hash.
static void sign(const unsigned char *text, int size, int width, uint32_t *bins, uint32_t count) {
  enum { Batch = 256 };
  memset(bins, 0xff, count * sizeof *bins);
  for (int first = 0; first + width <= size; first += Batch) {
    const int runs = size - width + 1 - first < Batch ? size - width + 1 - first : Batch;
    uint32_t hashes[Batch], places[Batch];
    for (int run = 0; run < runs; ++run) {
      uint32_t hash = 2166136261U;
      for (int index = 0; index < width; ++index)
        hash = (hash ^ text[first + run + index]) * 16777619U;
      hashes[run] = hash;
      places[run] = hash % count;
    }
    for (int run = 0; run < runs; ++run)
      bins[places[run]] = hashes[run] < bins[places[run]] ? hashes[run] : bins[places[run]];
  }
}

/// minhash(TEXT, WIDTH, BINS)
static void minhash(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  const unsigned char *text = sqlite3_value_text(arguments[0]);
  const int width = sqlite3_value_int(arguments[1]), binCount = sqlite3_value_int(arguments[2]);
  if (width < 1 || width > 64 || binCount < 1 || binCount > MostBins) {
    sqlite3_result_error(context, "minhash takes a width of 1 to 64, and 1 to 1024 bins", -1);
  } else if (text) {
    uint32_t bins[MostBins];
    sign(text, sqlite3_value_bytes(arguments[0]), width, bins, binCount);
    sqlite3_result_blob(context, bins, binCount * (int)sizeof *bins, SQLITE_TRANSIENT);
  }
}

/// similarity(MINHASH, MINHASH), from 0 to 1
static void similarity(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  const char *left = sqlite3_value_blob(arguments[0]), *right = sqlite3_value_blob(arguments[1]);
  const int size = sqlite3_value_bytes(arguments[0]);
  if (!left || !right || size != sqlite3_value_bytes(arguments[1]))
    return;
  int used = 0, same = 0;
  for (int offset = 0; offset + (int)sizeof(uint32_t) <= size; offset += sizeof(uint32_t)) {
    uint32_t first, second;
    memcpy(&first, left + offset, sizeof first);
    memcpy(&second, right + offset, sizeof second);
    used += (first & second) != UINT32_MAX;
    same += first == second && first != UINT32_MAX;
  }
  sqlite3_result_double(context, used ? (double)same / used : 1);
}

__attribute__((visibility("default"))) int sqlite3_minhash_init(sqlite3 *database, char **error,
                                                                const sqlite3_api_routines *api) {
  (void)error;
  SQLITE_EXTENSION_INIT2(api);
  const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
  const int status =
      sqlite3_create_function(database, "minhash", 3, flags, NULL, minhash, NULL, NULL);
  return status != SQLITE_OK ? status
                             : sqlite3_create_function(database, "similarity", 2, flags, NULL,
                                                       similarity, NULL, NULL);
}
