/* A generic merge sort: the record size and the comparison are arguments, and it recurses. */
#include "workload.h"

typedef int (*Compare)(const void *, const void *);

static int by_key(const void *a, const void *b) {
  return *(const uint32_t *)a > *(const uint32_t *)b;
}
static int by_key_descending(const void *a, const void *b) { return by_key(b, a); }

static void sort(char *records, char *scratch, size_t count, size_t size, Compare after) {
  if (count < 2)
    return;
  char *left = records, *middle = records + count / 2 * size, *right = middle,
       *end = records + count * size, *out = scratch;
  sort(left, scratch, count / 2, size, after);
  sort(right, scratch, count - count / 2, size, after);
  for (; left < middle && right < end; out += size) {
    int take_right = after(left, right);
    memcpy(out, take_right ? right : left, size);
    right += take_right * size;
    left += !take_right * size;
  }
  memcpy(out, left, middle - left);
  memcpy(records, scratch, out - scratch + (middle - left));
}

int main(int argc, char **argv) {
  size_t size = SETTING(1, 8), count = 50000;
  Compare after = SETTING(2, 0) ? by_key_descending : by_key;
  char *source = (char *)random_bytes(count * size), *records = malloc(count * size),
       *scratch = malloc(count * size);
  for (int round = 0; round < 200 * SCALE; round++) {
    source[round * size] ^= 1;
    memcpy(records, source, count * size);
    sort(records, scratch, count, size, after);
  }
  print_checksum(records, count * size);
}
