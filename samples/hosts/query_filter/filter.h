/* A small database's WHERE clause, which the host builds and filter.c interprets. */
#ifndef FILTER_H
#define FILTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum column { PRICE, QUANTITY, DISCOUNT, REGION, COLUMN_COUNT };

struct row {
  int32_t columns[COLUMN_COUNT];
};

enum operation { COLUMN, CONSTANT, ADD, MULTIPLY, LESS, EQUAL, AND, OR };

struct expression {
  enum operation operation;
  /* The column or the constant. */
  int32_t value;
  const struct expression *left, *right;
};

size_t count_matches(const struct expression *plan, const struct row *rows, size_t count);

#ifdef __cplusplus
}
#endif

#endif
