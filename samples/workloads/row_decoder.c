/* Sums the columns of packed records, led by an array with one descriptor for each column. */
#include "workload.h"

typedef enum { UNSIGNED, SIGNED, BIG_ENDIAN_UNSIGNED } Encoding;

typedef struct {
  Encoding encoding;
  unsigned offset, size;
  int divisor;
} Column;

typedef struct {
  unsigned column_count, row_size;
  Column columns[8];
} Schema;

static int64_t read_field(const Column *column, const uint8_t *row) {
  uint64_t bits = 0;
  memcpy(&bits, row + column->offset, column->size);
  unsigned unused = 64 - 8 * column->size;
  switch (column->encoding) {
  case SIGNED:
    return (int64_t)(bits << unused) >> unused;
  case BIG_ENDIAN_UNSIGNED:
    return (int64_t)(__builtin_bswap64(bits) >> unused);
  default:
    return (int64_t)bits;
  }
}

static void sum_rows(const Schema *schema, const uint8_t *rows, unsigned count, int64_t *sums) {
  for (unsigned row = 0; row < count; row++, rows += schema->row_size)
    for (unsigned i = 0; i < schema->column_count; i++)
      sums[i] += read_field(&schema->columns[i], rows) / schema->columns[i].divisor;
}

static void add_column(Schema *schema, long encoding, long size, long divisor) {
  schema->columns[schema->column_count++] = (Column){encoding, schema->row_size, size, divisor};
  schema->row_size += size;
}

int main(int argc, char **argv) {
  Schema schema = {0};
  add_column(&schema, SETTING(1, UNSIGNED), SETTING(2, 4), SETTING(3, 1));
  add_column(&schema, SETTING(4, SIGNED), SETTING(5, 2), SETTING(6, 10));
  add_column(&schema, SETTING(7, BIG_ENDIAN_UNSIGNED), SETTING(8, 4), SETTING(9, 1000));
  add_column(&schema, SETTING(10, SIGNED), SETTING(11, 1), SETTING(12, 1));
  const unsigned rows = 2000;
  uint8_t *pages = random_bytes((rows + 50) * schema.row_size);
  int64_t sums[8] = {0};
  for (int page = 0; page < 10000 * SCALE; page++)
    sum_rows(&schema, pages + page % 50 * schema.row_size, rows, sums);
  print_checksum(sums, sizeof sums);
}
