// Checks the order of prioritized constructors, atexit handlers and prioritized destructors.
#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor(300))) static void c300(void) { puts("ctor 300"); }
__attribute__((constructor)) static void cplain(void) { puts("ctor plain"); }
__attribute__((constructor(200))) static void c200(void) { puts("ctor 200"); }
__attribute__((destructor(200))) static void d200(void) { puts("dtor 200"); }
__attribute__((destructor)) static void dplain(void) { puts("dtor plain"); }
__attribute__((destructor(300))) static void d300(void) { puts("dtor 300"); }
static void handler(void) { puts("atexit"); }
int main(void) {
  atexit(handler);
  puts("main");
  return 0;
}
