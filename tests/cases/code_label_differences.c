// Checks a hot interpreter that dispatches through a static table of differences between labels.
#include <stdio.h>
__attribute__((noinline)) unsigned long run(const unsigned char *code, long rounds) {
  static const int offsets[] = {0, (int)(&&rotate - &&add), (int)(&&again - &&add)};
  const unsigned char *next = code;
  unsigned long value = 1;
  goto *(&&add + offsets[*next++]);
add:
  value += 12345;
  goto *(&&add + offsets[*next++]);
rotate:
  value = value << 7 | value >> 57;
  goto *(&&add + offsets[*next++]);
again:
  if (--rounds == 0)
    return value;
  next = code;
  goto *(&&add + offsets[*next++]);
}
unsigned char code[] = {0, 1, 0, 0, 1, 2};
int main(void) {
  unsigned long total = run(code, 1000000);
  for (int i = 0; i < 100000; i++)
    total += run(code, 3);
  code[2] = 1;
  printf("%lu %lu\n", total, run(code, 5));
  return 0;
}
