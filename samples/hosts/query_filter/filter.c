/* An ordinary interpreter. It knows nothing of hone. */
#include "filter.h"

static int32_t evaluate(const struct expression *node, const struct row *row) {
  switch (node->operation) {
  case COLUMN:
    return row->columns[node->value];
  case CONSTANT:
    return node->value;
  case ADD:
    return evaluate(node->left, row) + evaluate(node->right, row);
  case MULTIPLY:
    return evaluate(node->left, row) * evaluate(node->right, row);
  case LESS:
    return evaluate(node->left, row) < evaluate(node->right, row);
  case EQUAL:
    return evaluate(node->left, row) == evaluate(node->right, row);
  case AND:
    return evaluate(node->left, row) && evaluate(node->right, row);
  case OR:
    return evaluate(node->left, row) || evaluate(node->right, row);
  }
  return 0;
}

size_t count_matches(const struct expression *plan, const struct row *rows, size_t count) {
  size_t matches = 0;
  for (size_t index = 0; index < count; ++index)
    matches += evaluate(plan, &rows[index]) != 0;
  return matches;
}
