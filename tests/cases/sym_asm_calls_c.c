// Checks file-scope assembly that calls C, and whose local symbols and macros functions use.
#include <stdio.h>
__attribute__((used)) static int offset = 100;
__attribute__((used)) static int triple(int x) { return 3 * x; }
__asm__(".macro add_seven target\n addl $7, \\target\n.endm\n"
        ".set eleven, 11\n"
        ".pushsection .rodata\nlocal_table: .long 5, 6\n.popsection\n"
        ".pushsection .text\n"
        "local_entry:\n push %rax\n call triple\n addl offset(%rip), %eax\n pop %rcx\n ret\n"
        ".popsection\n");
int local_entry(int);
extern const int local_table[2];
__attribute__((noinline)) int mix(int x) {
  __asm__("add_seven %0\n addl $eleven, %0" : "+r"(x) : : "cc");
  return local_entry(x) + local_table[x & 1];
}
int main(void) {
  long total = 0;
  for (int i = 0; i < 3000000; i++)
    total += mix(i & 1023);
  printf("%ld\n", total);
  return 0;
}
