// Checks that each way out of a hot loop nest carries the right live values.
#include <stdio.h>
struct found {
  long where;
  double weight;
  char how;
};
__attribute__((noinline)) struct found search(int way, long limit) {
  long steps = 0, row, column = -1;
  double weight = 0;
  for (row = 0; row < 3000; row++) {
    for (column = 0; column < 1000; column++) {
      weight += (double)(column & 3);
      if (++steps < limit)
        continue;
      if (way == 0)
        goto jumped;
      if (way == 1)
        return (struct found){row * 1000 + column, weight, 'r'};
      if (way == 2)
        break;
    }
    if (column < 1000)
      break;
  }
  return (struct found){row + column, weight, row < 3000 ? 'b' : 'e'};
jumped:
  return (struct found){row - column, -weight, 'g'};
}
int main(void) {
  volatile long limit = 2500123;
  for (int way = 0; way < 4; way++) {
    struct found found = search(way, limit);
    printf("%c %ld %.0f\n", found.how, found.where, found.weight);
  }
  return 0;
}
