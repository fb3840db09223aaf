#include <stdio.h>
#include <value.h>

int main(void) {
  printf("value %d\n", VALUE);
  return 0;
}
