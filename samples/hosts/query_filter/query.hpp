// Stands in for a database's planner and storage.
#pragma once

#include "filter.h"

#include <random>
#include <vector>

/// price * quantity < 20000 AND (region = 3 OR 7 < discount + region), with the root first.
inline std::vector<expression> planQuery() {
  std::vector<expression> nodes(15);
  expression *next = nodes.data() + nodes.size();
  auto leaf = [&](operation kind, int32_t value) {
    return &(*--next = {kind, value, nullptr, nullptr});
  };
  auto apply = [&](operation kind, const expression *left, const expression *right) {
    return &(*--next = {kind, 0, left, right});
  };
  auto *total = apply(MULTIPLY, leaf(COLUMN, PRICE), leaf(COLUMN, QUANTITY));
  auto *score = apply(ADD, leaf(COLUMN, DISCOUNT), leaf(COLUMN, REGION));
  auto *isLocal = apply(EQUAL, leaf(COLUMN, REGION), leaf(CONSTANT, 3));
  apply(AND, apply(LESS, total, leaf(CONSTANT, 20000)),
        apply(OR, isLocal, apply(LESS, leaf(CONSTANT, 7), score)));
  return nodes;
}

inline std::vector<row> generateRows(size_t count) {
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): the same table every time.
  auto below = [&](unsigned limit) { return static_cast<int32_t>(random() % limit); };
  std::vector<row> rows(count);
  for (row &next : rows)
    next = {{below(1000), below(100), below(10), below(8)}};
  return rows;
}
