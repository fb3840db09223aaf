// Checks that a function defined in file-scope assembly can be called from C.
#include <stdio.h>
__asm__(".pushsection .text\n.globl add_nine\n.type add_nine,@function\n"
        "add_nine: leal 9(%rdi), %eax\nret\n.size add_nine, .-add_nine\n.popsection\n");
int add_nine(int);
__attribute__((noinline)) int wrap(int x) { return add_nine(x) * 2; }
int main(void) {
  printf("%d %d\n", add_nine(1), wrap(2));
  return 0;
}
